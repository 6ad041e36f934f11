"""`--class`: a class's bots race, are rated, and follow their files."""

from maze_server.classroom.final_runs import Classroom
from maze_server.programmes.plain import ScriptsWanted
from maze_shared.modes.race import FirstToGoal
from maze_shared.options.room_options import RoomOptions
from maze_shared.rules.mode import Rules
from tests.support.bots import LEAST_VISITED
from tests.support.mazes import course
from tests.support.servers import hosted

QUICK = {"size": "7x7", "speed": 1000, "countdown": 0, "grace": 0.2, "fog": 1}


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
        assert "walls" not in await projector.until("course", race=2)
        assert {name: row.get("place") for name, row in second.items()} == {
            **{"ann": 1, "bob": 1, "A person": None}
        }

    async with hosted(tmp_path, **settings) as server:
        watcher = await wire.join(server.url, "watcher")
        row = await watcher.until_player(1, name="ann", rating=second["ann"]["rating"])
        assert row["bot"]
        await watcher.until("results")


async def test_a_watcher_who_has_seen_through_the_fog_cannot_join_that_race(
    tmp_path, wire, sandbox
):
    (folder := tmp_path / "class").mkdir()
    (folder / "ann.py").write_text(LEAST_VISITED)
    async with hosted(
        tmp_path, class_path=folder, sandbox=sandbox, **QUICK | {"speed": 1}
    ) as server:
        watcher = await wire.join(server.url, "watcher", host_key=server.config.host_key)
        await watcher.until("course")
        late = await wire.join(server.url, name="Late")
        await late.send("move", race=1, seq=1, steps="S")
        await late.until("refused", reason="not_racing")
        await watcher.send("stop")
        assert [row["name"] for row in (await late.until("results"))["standings"]] == ["ann"]


async def test_a_slow_bot_keeps_its_steps_when_the_fastest_is_taken_away(tmp_path, sandbox):
    (folder := tmp_path / "class").mkdir()
    (folder / "ann.py").write_text("def step(view): return 'E'")
    (folder / "cy.py").write_text("def search(problem): return []")
    (folder / "bob.py").write_text("ways = iter('NNNNEEE')\ndef step(view): return next(ways)")
    wanted = ScriptsWanted(
        1, course("######", "#S  E#", "######"), Rules(FirstToGoal, 10, 0, 0, 60_000)
    )
    classroom = Classroom(folder, sandbox)
    await classroom.run(wanted)
    (folder / "ann.py").unlink()
    bots = await classroom.run(wanted)
    await classroom.close()
    assert [(bot.name, bot.steps) for bot in bots] == [("bob", "NNNNEEE")]
