"""Results are committed before they are announced, and races outlive a broken store."""

import asyncio
import sqlite3
import threading
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import msgspec
import pytest

from maze_server.hosting import recorder
from maze_server.net.tasks import BackgroundTasks
from maze_server.race import live_race
from maze_server.race.record import Lineup
from maze_server.room import room
from maze_server.room.races import Races
from maze_shared.errors import BadInput, CommandError
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import parse_replay
from maze_shared.store.sqlite import FILE_NAME
from maze_shared.store.store import Store
from tests.support.programs import skip_if_compiled
from tests.support.servers import PATIENCE, eventually, hosted
from tests.support.wire import http

QUICK = {"size": "7x7", "speed": 1000, "countdown": 0}
WARNING = "races go on, but are not saved"
FINISH_IN_TIME = BackgroundTasks.finish
pytestmark = pytest.mark.usefixtures("patient_with_the_disk")


async def race(peer):
    await peer.finish(await peer.start_race())
    return await peer.until("results")


def stored(folder):
    return [race.replay for page in Store(folder).races() for race in page]


@pytest.fixture
def disk(monkeypatch):
    """A disk on which every save waits until the test lets it go."""
    disk = SimpleNamespace(reached=threading.Event(), free=threading.Event())
    save = Store.save

    def slow_save(*args, **options):
        disk.reached.set()
        disk.free.wait(PATIENCE)
        return save(*args, **options)

    monkeypatch.setattr(Store, "save", slow_save)
    return disk


async def test_the_announced_replay_is_served_and_proves_the_standings(tmp_path, wire):
    async with hosted(tmp_path, **QUICK) as server:
        results = await race(await wire.join(server.url, name="Ann"))
        replay = parse_replay((await http(server.port, f"/replays/{results['replay']}")).body)
    assert find_fault(replay) is None
    assert [row | {"progress": 100} for row in msgspec.to_builtins(replay.standings)] == results[
        "standings"
    ]
    assert "best" not in results


async def test_a_solo_server_tells_the_best_time_on_the_course(tmp_path, wire):
    async with hosted(tmp_path, **QUICK, seed=1, solo=True) as server:
        peer = await wire.join(server.url, name="Ann")
        times = [(await race(peer))["standings"][0]["time_ms"] for _ in range(2)]
    assert peer.all("results")[-1]["best"] == {"name": "Ann", "time_ms": min(times)}


async def test_results_wait_for_the_commit_and_the_loop_does_not(tmp_path, wire, disk):
    async with hosted(tmp_path, **QUICK) as server:
        peer = await wire.join(server.url)
        await peer.finish(await peer.start_race())
        await eventually(disk.reached.is_set)
        await peer.round_trip()
        assert not peer.all("results")
        disk.free.set()
        assert [(await peer.until("results"))["replay"]] == stored(server.config.data)


async def test_shutdown_waits_for_a_write(tmp_path, wire, disk):
    async with hosted(tmp_path, **QUICK) as server:
        peer = await wire.join(server.url)
        await peer.finish(await peer.start_race())
        await eventually(disk.reached.is_set)
        asyncio.get_running_loop().call_later(0.2, disk.free.set)
    assert len(stored(server.config.data)) == 1


async def test_a_disk_that_hangs_does_not_hold_up_the_results(tmp_path, wire, disk, monkeypatch):
    monkeypatch.setattr(recorder, "_RESULTS_WAIT_SECONDS", 0.05)
    async with hosted(tmp_path, **QUICK) as server:
        results = await race(await wire.join(server.url))
        disk.free.set()
    assert "replay" not in results


async def test_races_go_on_without_a_store_and_the_host_is_told_once(tmp_path, wire, caplog):
    path = tmp_path / "data" / FILE_NAME
    path.parent.mkdir()
    path.write_text("not a database\n" * 100)
    async with hosted(tmp_path, **QUICK) as server:
        peer = await wire.join(server.url)
        assert ["replay" in await race(peer) for _ in range(2)] == [False, False]
        assert (await http(server.port, "/replays/any")).status == 503
    assert (caplog.text.count(WARNING), path.read_text()) == (1, "not a database\n" * 100)
    path.unlink()
    async with hosted(tmp_path, **QUICK):
        pass
    assert (len(stored(path.parent)), list(path.parent.glob("unsaved/*"))) == (2, [])


async def test_a_server_that_can_keep_its_races_nowhere_says_how_many_it_lost(
    tmp_path, wire, caplog, monkeypatch
):
    monkeypatch.setattr(recorder, "MAX_BYTES_IN_MEMORY", 1)
    (tmp_path / "data").write_text("in the way")
    with pytest.raises(CommandError, match="could not be saved: 2"):
        async with hosted(tmp_path, **QUICK) as server:
            peer = await wire.join(server.url)
            assert ["replay" in await race(peer) for _ in range(2)] == [False, False]
    assert (caplog.text.count(WARNING), caplog.text.count("a race is lost")) == (1, 1)


@contextmanager
def locked(folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield other


async def test_a_locked_store_delays_saves_and_drops_none(tmp_path, wire, caplog, monkeypatch):
    monkeypatch.setattr(recorder, "_RESULTS_WAIT_SECONDS", 0.05)
    async with hosted(tmp_path, **QUICK) as server:
        peer = await wire.join(server.url)
        with locked(server.config.data):
            assert ["replay" in await race(peer) for _ in range(2)] == [False, False]
        await eventually(lambda: "saved again" in caplog.text)
        assert len(stored(server.config.data)) == 2
    assert (caplog.text.count(WARNING), caplog.text.count("saved again")) == (1, 1)


async def test_a_race_that_a_locked_store_kept_out_is_saved_once_after_a_restart(
    tmp_path, wire, caplog, monkeypatch
):
    monkeypatch.setattr(recorder, "_RESULTS_WAIT_SECONDS", 0.05)
    monkeypatch.setattr(recorder, "_SHUTDOWN_SECONDS", 0.05)
    monkeypatch.setattr(BackgroundTasks, "finish", FINISH_IN_TIME)
    with ExitStack() as stack:
        async with hosted(tmp_path, **QUICK) as server:
            stack.enter_context(locked(server.config.data))
            await race(await wire.join(server.url))
        assert "for the next start: 1" in caplog.text
        (file,) = server.config.unsaved_folder.iterdir()
        content = file.read_bytes()
    for _ in range(2):  # as if the first had been killed between the commit and the deletion
        file.write_bytes(content)
        async with hosted(tmp_path), hosted(tmp_path):
            await eventually(lambda: not file.exists())
    assert len(stored(server.config.data)) == 1


async def test_a_store_that_is_deleted_is_begun_again_and_the_host_is_told(tmp_path, wire, caplog):
    async with hosted(tmp_path, **QUICK) as server:
        peer = await wire.join(server.url)
        await race(peer)
        (server.config.data / FILE_NAME).unlink()
        ids = [(await race(peer))["replay"] for _ in range(2)]
    assert (stored(server.config.data), caplog.text.count("has been deleted")) == (ids, 1)


async def test_a_store_that_is_cut_short_is_neither_served_nor_written(tmp_path, wire, caplog):
    async with hosted(tmp_path, **QUICK) as server:
        peer, path = await wire.join(server.url), server.config.data / FILE_NAME
        id = (await race(peer))["replay"]
        whole = path.read_bytes()
        path.write_bytes(whole[:-100])
        assert "replay" not in await race(peer)
        assert (await http(server.port, f"/replays/{id}")).status == 503
        assert (caplog.text.count("its end has been cut off"), path.read_bytes()) == (
            1,
            whole[:-100],
        )
        path.write_bytes(whole)
    assert len(stored(server.config.data)) == 2


@pytest.mark.parametrize("route", ["/replays", "/api/replays"])
async def test_a_damaged_replay_is_not_served(tmp_path, wire, caplog, route):
    async with hosted(tmp_path, **QUICK) as server:
        id = (await race(await wire.join(server.url)))["replay"]
        with Store(server.config.data).database.writing() as db:
            db.execute("UPDATE replays SET file = substr(file, 1, 100)")
        answers = [await http(server.port, f"{route}/{id}") for _ in range(2)]
    assert {(each.status, b"damaged" in each.body) for each in answers} == {(500, True)}
    assert caplog.text.count("cannot be served") == 1


async def test_races_are_saved_once_a_broken_store_is_mended(tmp_path, wire):
    (tmp_path / "data").write_text("in the way")
    async with hosted(tmp_path, **QUICK) as server:
        peer = await wire.join(server.url)
        await race(peer)
        (tmp_path / "data").unlink()
        assert stored(server.config.data) == []
        assert (await race(peer))["replay"] == stored(server.config.data)[1]


@pytest.mark.parametrize("ending", ["stop", "deserted", "fault", "fault at the end"])
async def test_whatever_ends_a_race_that_was_won_stores_it(
    tmp_path, wire, monkeypatch, caplog, ending
):
    if "fault" in ending:
        skip_if_compiled()
    async with hosted(tmp_path) as server:
        ann = await wire.join(f"{server.url}/new", settings=QUICK | {"grace": 600})
        bob = await wire.join(f"{server.url}/room/{ann.welcome['room']}")
        course, _ = await asyncio.gather(ann.start_race(), bob.start_race())
        await bob.send("move", race=1, seq=1, steps="U")
        await ann.finish(course)
        await ann.until("win")
        if ending == "deserted":
            monkeypatch.setattr(room, "KEPT_MS", 0)
            ann.cut()
            bob.cut()
            await eventually(lambda: not server.rooms.guests)
        elif ending == "fault":
            monkeypatch.setattr(Races, "prepare_tick", lambda races: races.running and 1 / 0)
            assert await ann.last_error() == "server_error"
            caplog.clear()
        elif ending == "fault at the end":
            monkeypatch.setattr(Lineup, "player_results", lambda *_, **__: 1 / 0)
            await ann.send("stop")
            assert await ann.last_error() == "server_error"
            caplog.clear()
    (id,) = stored(server.config.data)
    replay = parse_replay(Store(server.config.data).replay(id))
    assert ([row.place for row in replay.standings], find_fault(replay)) == ([1, None], None)


async def test_past_the_bound_on_steps_a_race_keeps_only_its_standings(tmp_path, wire, monkeypatch):
    monkeypatch.setattr(live_race, "MAX_RECORDED_STEPS", 5)
    async with hosted(tmp_path, **QUICK) as server:
        results = await race(await wire.join(server.url))
        (entry,) = server.rooms.find("main").room.races.latest.race.entries.values()
    assert (results["standings"][0]["place"], "replay" in results) == (1, False)
    assert (stored(server.config.data), entry.steps, len(entry.waits)) == ([None], b"", 0)


async def test_two_servers_share_a_folder(tmp_path, wire):
    async with hosted(tmp_path, **QUICK) as one, hosted(tmp_path, **QUICK) as other:
        peers = [await wire.join(server.url) for server in (one, other)]
        ids = [results["replay"] for results in await asyncio.gather(*map(race, peers))]
    assert sorted(stored(one.config.data)) == sorted(ids)


async def test_a_store_from_a_newer_release_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(BadInput, match="newer"):
        async with hosted(tmp_path, data=tmp_path):
            pass


async def test_races_that_wait_for_a_database_follow_it_to_a_new_address(
    tmp_path, wire, postgres, caplog
):
    url = postgres.new_database()
    async with hosted(tmp_path, data=url, folder=tmp_path, **QUICK) as server:
        postgres.stop()
        try:
            assert "replay" not in await race(await wire.join(server.url))
        except BaseException:
            postgres.start()
            raise
    postgres.start()
    async with hosted(tmp_path, data=postgres.new_database(), folder=tmp_path, **QUICK) as another:
        assert "for another store" in caplog.text
    async with hosted(tmp_path, data=url.replace("127.0.0.1", "localhost"), folder=tmp_path):
        await eventually(lambda: stored(url))
    assert (len(stored(url)), stored(another.config.data)) == (1, [])
