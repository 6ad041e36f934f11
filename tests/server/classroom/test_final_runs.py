"""`--class`: a class's bots race, are rated, and follow their files."""

import pytest

from maze_server.classroom import final_runs
from maze_server.classroom.final_runs import Classroom
from maze_server.programmes import final
from maze_server.programmes.plain import ScriptsWanted
from maze_shared.modes.race import FirstToGoal
from maze_shared.options.room_options import RoomOptions
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import parse_replay
from maze_shared.rules.mode import Rules
from maze_shared.store.store import Store
from tests.support.bots import LEAST_VISITED
from tests.support.mazes import course
from tests.support.servers import hosted

QUICK = {"size": "7x7", "speed": 1000, "countdown": 0, "grace": 0.2, "fog": 1}
HALL = course("######", "#S  E#", "######")
ON_A_HALL = ScriptsWanted(1, HALL, Rules(FirstToGoal, 10, 0, 0, 60_000))


@pytest.fixture(autouse=True)
def waits_for_every_bot(monkeypatch):
    for name in ("QUIET_SECONDS", "FIRST_RUN_SECONDS"):
        monkeypatch.setattr(final_runs, name, 3600)


async def test_a_class_races_for_a_projector_with_no_key_and_a_crash_loses_rating(
    tmp_path, wire, sandbox, caplog
):
    folder = tmp_path / "class"
    folder.mkdir()
    (folder / "ann_1_1_bot.py").write_text(LEAST_VISITED)
    (folder / "bob_2_2_bot.py").write_text("1 / 0")
    (folder / "cy_3_3_essay.docx").write_text("")
    settings = {"class_path": folder, "sandbox": sandbox, **QUICK}

    async def race(watcher):
        await watcher.send("start")
        return {row["name"]: row for row in (await watcher.until("results"))["standings"]}

    room = RoomOptions(hold=True)
    async with hosted(tmp_path, host_key="key", room=room, **settings) as server:
        projector = await wire.join(server.url, "watcher")
        teacher = await wire.join(server.url, "watcher", host_key="key")
        await teacher.until_player(3, name="cy", connected=True)
        first = await race(teacher)
        assert "walls" in await projector.until("course")
        assert {name: row.get("place") for name, row in first.items()} == {
            **{"ann": 1, "bob": None, "cy": None}
        }
        assert first["bob"]["rating_change"] < 0 < first["ann"]["rating_change"]
        assert "bob crashed: ZeroDivisionError: division by zero, at line 1" in caplog.text

        (folder / "bob_2_4_bot-1.py").write_text(LEAST_VISITED)
        (folder / "cy_3_3_essay.docx").unlink()
        await wire.join(server.url, name="A person")
        second = await race(teacher)
        assert "walls" in await projector.until("course", race=2)
        assert {name: row.get("place") for name, row in second.items()} == {"ann": 1, "bob": 1}

    async with hosted(tmp_path, **settings) as server:
        watcher = await wire.join(server.url, "watcher")
        row = await watcher.until_player(1, name="ann", rating=second["ann"]["rating"])
        assert row["bot"]
        await watcher.until("results")


async def test_someone_who_joins_races_for_fun_and_changes_nothing(tmp_path, wire, sandbox):
    (folder := tmp_path / "class").mkdir()
    (folder / "ann.py").write_text("ways = iter('N' * 1000 + 'EEE')\nstep = lambda _: next(ways)")
    settings = {"course": HALL, "room": RoomOptions(match=3)}
    settings |= {"speed": 2, "countdown": 0, "grace": 0}
    async with hosted(tmp_path, class_path=folder, sandbox=sandbox, **settings) as server:
        sam = await wire.join(
            server.url, name="Sam", secret="s" * 22, host_key=server.config.host_key
        )
        await sam.until("course")  # though nobody has said that Sam is ready
        await sam.send("move", race=1, seq=1, steps="EEE")
        assert "for fun" in (await sam.until("notice"))["text"]
        row = await sam.until_player(sam.welcome["id"], for_fun=True)
        race = server.rooms.find("main").room.races.running.race
        assert (race.mode.won_ms, race.mode.ends_ms, "place" in row) == (None, 600_000, False)
        await sam.send("stop")
        results = await sam.until("results")
    assert ([row["name"] for row in results["standings"]], sam.all("win")) == (["ann"], [])
    replay = parse_replay(Store(server.config.data).replay(results["replay"]))
    assert ([racer.name for racer in replay.racers], find_fault(replay)) == (["ann"], None)


async def test_when_no_bot_can_finish_the_race_ends_and_says_why(
    tmp_path, wire, sandbox, monkeypatch
):
    monkeypatch.setattr(final, "LAST_LOOK_MS", 0)
    monkeypatch.setattr(final_runs, "_SHOWN_WITH_NO_FINISH_MS", 50)
    (folder := tmp_path / "class").mkdir()
    (folder / "ann.py").write_text("def step(view): return 1 / 0")
    (folder / "bob.py").write_text("def step(view): return 'U'")
    monkeypatch.setattr(final_runs, "_MOST_STEPS", 200)
    settings = QUICK
    async with hosted(tmp_path, class_path=folder, sandbox=sandbox, **settings) as server:
        projector = await wire.join(server.url, "watcher")
        await projector.until("results")
        room = server.rooms.find("main").room
        assert [entry.seq for entry in room.races.latest.race.everyone()] == [1, 51]
        assert room.races.programme.dwells_on_results
    rows = [row for message in projector.all("players") for row in message["changed"]]
    reasons = {row["name"]: row["out"] for row in rows if "out" in row}
    assert reasons["ann"].startswith("crashed: ZeroDivisionError")
    assert "bob" in reasons


async def test_a_bot_that_is_still_thinking_holds_nobody_up_and_is_not_beaten(
    tmp_path, sandbox, monkeypatch
):
    monkeypatch.setattr(final_runs, "QUIET_SECONDS", 0)
    (folder := tmp_path / "class").mkdir()
    (folder / "ann.py").write_text("def step(view):\n    while True: pass")
    (folder / "bob.py").write_text("def step(view): return 'E'")
    classroom = Classroom(folder, sandbox)
    ann, bob = await classroom.run(ON_A_HALL)
    await classroom.close()
    assert (ann.steps, "still thinking" in ann.problem, bob.steps) == ("", True, "EEE")


async def test_a_slow_bot_keeps_its_steps_when_the_fastest_is_taken_away(tmp_path, sandbox):
    (folder := tmp_path / "class").mkdir()
    (folder / "ann.py").write_text("def step(view): return 'E'")
    (folder / "cy.py").write_text("def search(problem): return []")
    (folder / "bob.py").write_text("ways = iter('NNNNEEE')\ndef step(view): return next(ways)")
    classroom = Classroom(folder, sandbox)
    await classroom.run(ON_A_HALL)
    (folder / "ann.py").unlink()
    bots = await classroom.run(ON_A_HALL)
    await classroom.close()
    assert [(bot.name, bot.steps) for bot in bots] == [("bob", "NNNNEEE")]
