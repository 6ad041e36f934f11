"""The month's table and merged players, from a race to the API and the commands."""

import asyncio
import csv
import json

from maze_server.game.seats import player_id
from maze_shared.options.daily import today
from maze_shared.options.room_options import RoomOptions
from tests.support.commands import complaint, run
from tests.support.servers import hosted
from tests.support.wire import http, route

MATCH = {"size": "7x7", "speed": 1000, "countdown": 0, "room": RoomOptions(match=1)}
ADA, BOB, NEW = (player_id(letter * 22) for letter in "abn")


async def get(server, path, **headers):
    return json.loads((await http(server.port, path, headers=headers)).body)


async def match(server, wire, letters, once_seated=None):
    """They finish in this order, and leave. Return the winner."""
    racers = [await wire.join(server.url, name=each.upper(), secret=each * 22) for each in letters]
    if once_seated:
        await once_seated(server)
    for racer in racers:
        await racer.send("ready", ready=True)
    await (await wire.join(server.url, "watcher", host_key="key")).send("start")
    for racer in racers:
        course = await racer.until("course")
        await racer.send("move", race=course["race"], seq=1, steps=route(course))
        await racer.until_player(racer.welcome["id"], place=racers.index(racer) + 1)
    for racer in racers:
        await racer.until("results")
        await racer.websocket.close()
    return racers[0]


async def test_a_match_reaches_the_podium_the_api_and_the_commands(tmp_path, wire):
    async with hosted(tmp_path, host_key="key", **MATCH) as server:
        ada = await match(server, wire, "ab")
        season = await get(server, "/api/season")
        asked = await asyncio.to_thread(run, "maze-lab", "season", "--host", server.url, "--json")
        for path in ("/api/season?month=2026-13", "/api/daily?date=yesterday"):
            answer = await http(server.port, path)
            assert (answer.status, b"YYYY-MM" in answer.body) == (400, True)
        assert await get(server, "/api/daily?date=2026-01-02") == {
            "date": "2026-01-02",
            "table": [],
        }
    assert ada.all("summary")[0]["share"].endswith(
        f"(+8 this month). http://127.0.0.1:{server.port}"
    )
    assert [(row["player"], row["points"]) for row in season["table"]] == [(ADA, 10), (BOB, 8)]
    data = "--data", tmp_path / "data"
    assert json.loads(asked.stdout) == season
    assert f"1  A         10     1  {ADA}" in run("maze-lab", "season", *data).stdout
    assert "YYYY-MM" in complaint(run("maze-lab", "season", "--month", "May", *data), 2)
    listed = run("maze-lab", "results", "--csv", "--since", today(), "--until", today(), *data)
    assert [row["points"] for row in csv.DictReader(listed.stdout.splitlines())] == ["2", "1"]
    assert run("maze-lab", "results", "--json", "--until", "2026-01-01", *data).stdout == "[]\n"
    assert "YYYY-MM-DD" in complaint(run("maze-lab", "results", "--since", "1/2/26", *data), 2)


async def test_the_command_asks_before_it_merges_and_both_secrets_then_lead_to_one(tmp_path, wire):
    def merge(*args):
        return asyncio.to_thread(
            run, "maze-lab", "merge-players", "--data", tmp_path / "data", *args
        )

    async with hosted(tmp_path, host_key="key", **MATCH) as server:
        await match(server, wire, "ab")
        await match(server, wire, "nb")
        unanswered = await merge(ADA, NEW)
        assert (unanswered.returncode, "for good?" in unanswered.stderr) == (1, True)
        assert len((await get(server, "/api/season"))["table"]) == 3
        assert (await merge(ADA, NEW, "--yes")).returncode == 0
        back = await wire.join(server.url, secret="n" * 22)
        await back.until_player(back.welcome["id"], player=ADA, name="A")
        assert (await get(server, "/api/me", **{"Maze-Secret": "n" * 22}))["player"] == ADA


async def test_only_the_servers_own_key_merges_and_a_refusal_names_the_race(tmp_path, wire):
    async with hosted(tmp_path, host_key="key", **MATCH) as server:
        replay = (await match(server, wire, "ab")).all("results")[0]["replay"]
        guests_key = (await wire.join(f"{server.url}/new")).welcome["host_key"]
        for key, status, words in ((guests_key, 403, "own host key"), ("key", 409, replay)):
            sent = {"keep": ADA, "other": BOB}
            answer = await http(
                server.port, "/api/merge", headers={"Maze-Host-Key": key}, sent=sent
            )
            assert (answer.status, words in answer.body.decode()) == (status, True)


async def merge_new_into_ada(server):
    sent, headers = {"keep": ADA, "other": NEW}, {"Maze-Host-Key": "key"}
    assert (await http(server.port, "/api/merge", headers=headers, sent=sent)).status == 200


async def test_someone_merged_while_seated_comes_back_to_that_seat(tmp_path, wire):
    async with hosted(tmp_path, host_key="key", **MATCH) as server:
        await match(server, wire, "ab")
        await match(server, wire, "nb")
        seated = await wire.join(server.url, secret="n" * 22)
        await merge_new_into_ada(server)
        twin = await wire.join(server.url, secret="a" * 22)
        assert twin.welcome["twin"] == seated.welcome["id"]
        claim = {"secret": "a" * 22, "token": twin.welcome["token"], "claim": True}
        assert (await wire.join(server.url, **claim)).welcome["id"] == seated.welcome["id"]


async def test_someone_merged_while_seated_is_told_their_rating_and_points(tmp_path, wire):
    async with hosted(tmp_path, host_key="key", **MATCH) as server:
        await match(server, wire, "ab")
        await match(server, wire, "nb")
        new = await match(server, wire, "nb", once_seated=merge_new_into_ada)
    month, rating, *_ = new.all("summary")[-1]["lines"]
    assert month.startswith("No points for the month: a day's first match counts")
    assert rating.startswith("Your rating is")
