"""The month's table and merged players, from a race to the API."""

import asyncio
import json
import shutil
from pathlib import Path

from maze_server.people.seats import player_id
from maze_shared.options.room_options import RoomOptions
from maze_shared.store.details import PlayerResult, WhoRaced
from maze_shared.store.merging import merge_players
from maze_shared.store.players import made_up_names
from maze_shared.store.store import Store
from tests.support.servers import PATIENCE, hosted
from tests.support.wire import http, route

MATCH = {"size": "7x7", "speed": 1000, "countdown": 0, "room": RoomOptions(match=1)}
VERSION_3 = Path(__file__).parents[2] / "fixtures" / "v3"
ITS_DAY = "2026-12-31"
KEY = {"Maze-Host-Key": "key"}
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


async def test_a_match_reaches_the_podium_and_the_api(tmp_path, wire):
    async with hosted(tmp_path, host_key="key", **MATCH) as server:
        ada = await match(server, wire, "ab")
        season = await get(server, "/api/season")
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


async def test_a_merge_by_another_program_leads_both_secrets_to_one_typed_name(tmp_path, wire):
    shutil.copytree(VERSION_3, tmp_path / "data")
    store = Store(tmp_path / "data")
    made_up = store.leaderboards.name(NEW)
    async with hosted(tmp_path, host_key="key", **MATCH) as server:
        merge_players(store.database, NEW, ADA)
        back = await wire.join(server.url, secret="a" * 22)
        await back.until_player(back.welcome["id"], player=NEW, name="Ada")
        assert (await get(server, "/api/me", **{"Maze-Secret": "a" * 22}))["player"] == NEW
    store.save_who_raced(WhoRaced([PlayerResult(NEW, made_up, False, 1, 1, 9, 9, 0, False)]))
    assert store.leaderboards.name(NEW) == "Ada"


async def test_the_name_that_a_room_makes_up_is_one_that_the_store_knows_as_made_up(tmp_path, wire):
    async with hosted(tmp_path) as server:
        nameless = await wire.join(server.url, secret="n" * 22)
    (row,) = nameless.all("players")[0]["changed"]
    assert made_up_names({}, NEW) == {row["name"]}


async def test_only_its_racers_secret_gets_todays_replay_and_only_the_key_finds_names(
    tmp_path, monkeypatch
):
    shutil.copytree(VERSION_3, tmp_path / "data")
    monkeypatch.setattr("maze_server.web.players_api.today", lambda: ITS_DAY)
    async with hosted(tmp_path, host_key="key") as server:
        for secret, sees_it in (("a" * 22, True), ("b" * 22, False), (ADA, False), ("", False)):
            header = {"Maze-Secret": secret}
            (attempt,) = (await get(server, f"/api/daily?player={ADA}", **header))["table"]
            _, race, _ = (await get(server, f"/api/players/{ADA}", **header))["recent"]
            assert ("replay" in attempt, "replay" in race) == (sees_it, sees_it)
        line = f"Maze Race daily {ITS_DAY}: 15.6 s, 99% efficient http://127.0.0.1:{server.port}"
        assert attempt["share"] == race["share"] == line
        assert (await http(server.port, "/api/players?name=ad")).status == 403
        (found,) = await get(server, "/api/players?name=ad", **KEY)
        assert (found["player"], found["races"]) == (ADA, 3)


async def test_only_the_servers_own_key_merges_once_and_a_refusal_names_the_race(
    tmp_path, wire, caplog
):
    async with hosted(tmp_path, host_key="key", **MATCH) as server:
        replay = (await match(server, wire, "ab")).all("results")[0]["replay"]
        guests_key = (await wire.join(f"{server.url}/new")).welcome["host_key"]
        for key, status, words in ((guests_key, 403, "own host key"), ("key", 409, replay)):
            sent = {"keep": ADA, "other": BOB}
            answer = await http(
                server.port, "/api/merge", headers={"Maze-Host-Key": key}, sent=sent
            )
            assert (answer.status, words in answer.body.decode()) == (status, True)
        await match(server, wire, "nb")
        for _ in range(2):
            sent = {"keep": ADA, "other": NEW}
            answer = await http(server.port, "/api/merge", headers=KEY, sent=sent)
            assert (answer.status, json.loads(answer.body)["races"]) == (200, 2)
    assert caplog.text.count("has merged") == 1


async def merge_new_into_ada(server):
    store = Store(server.config.data, patience=PATIENCE)
    assert await asyncio.to_thread(merge_players, store.database, ADA, NEW)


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
    assert rating.startswith("Your rating so far is")
