import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from maze_shared.errors import BadInput, StoreError
from maze_shared.replays.replay import parse_replay, replay_bytes
from maze_shared.store import store as store_module
from maze_shared.store.sqlite import FILE_NAME
from maze_shared.store.store import Span, Store

connect = sqlite3.connect


@pytest.fixture
def empty(tmp_path):
    return Store(tmp_path / "data" / "maze", patience=0)


@pytest.fixture
def store(empty, replay):
    empty.save("first", "MAIN", {"speed": 10}, replay)
    return empty


@pytest.fixture
def either(database, replay):
    """A store of each kind, with one race in it."""
    store = Store(database)
    store.save("first", "MAIN", {"speed": 10}, replay)
    return store


def ids(store, latest=None):
    return [race.replay for page in store.races(Span(latest=latest)) for race in page]


def on_day(day, replay):
    return replace(replay, started=f"2026-01-{day:02}T00:00:00Z")


def run_sql(store, script):
    Path(store.name).parent.mkdir(parents=True, exist_ok=True)
    with closing(connect(Path(store.name))) as db:
        db.executescript(script)


def folder_of(store):
    return {path.name: path.read_bytes() for path in Path(store.name).parent.iterdir()}


def assert_holds_the_race(store, replay):
    [[race]] = store.races()
    assert (race.replay, race.room, race.started) == ("first", "MAIN", "2026-01-02T03:04:05Z")
    assert (race.course, race.shortest, race.seed) == (replay.course_id(), 4, 7)
    assert json.loads(race.options) == {"speed": 10}
    assert json.loads(race.standings) == [
        {"id": 1, "name": "Ann", "moves": 4, "place": 1, "time_ms": 400},
        {"id": 2, "name": "Zoë", "moves": 4, "place": 2, "time_ms": 700},
        {"id": 3, "name": "dfs", "moves": 2, "place": None, "time_ms": None},
    ]
    assert parse_replay(store.replay("first")) == replay
    assert store.wins(9) == [("Ann", 1)]
    assert store.best_times(race.course, 9) == [("Ann", 400, "first"), ("Zoë", 700, "first")]


def test_a_saved_race_reads_back_from_a_single_file(store, replay):
    assert_holds_the_race(Store(Path(store.name).parent), replay)
    assert list(folder_of(store)) == [FILE_NAME]
    assert store.replay("' OR 1 --") is None


def test_a_version_1_store_opens_whole_and_takes_more_races(version_1, tmp_path, replay):
    shutil.copy(version_1 / FILE_NAME, tmp_path)
    old = Store(tmp_path)
    assert_holds_the_race(old, replay)
    old.save("second", "MAIN", {}, replay)
    assert (ids(old), old.wins(1)) == (["first", "second"], [("Ann", 2)])


def test_reading_where_there_is_no_store_makes_none(empty):
    assert (ids(empty), empty.wins(9), empty.replay("x"), empty.prune("2027")) == ([], [], None, 0)
    assert not Path(empty.name).parent.exists()


@pytest.mark.parametrize(
    ("latest", "listed"), [(None, "abcde"), (9, "abcde"), (5, "abcde"), (3, "cde"), (0, "")]
)
def test_races_are_listed_oldest_first_across_pages(database, replay, monkeypatch, latest, listed):
    empty = Store(database)
    monkeypatch.setattr(store_module, "_PAGE_OF_RACES", 2)
    for id, day in [("e", 9), ("b", 5), ("c", 5), ("d", 5), ("a", 1)]:
        empty.save(id, "MAIN", {}, on_day(day, replay))
    assert ids(empty, latest) == list(listed)


def test_any_number_of_latest_races_may_be_asked_for(either):
    assert ids(either, 10**30) == ["first"]


def test_wins_add_up_by_name_and_times_by_course(either, replay):
    ann, zoe, _ = replay.standings
    quicker = replace(zoe, place=1, time_ms=300)
    either.save("solo", "MAIN", {}, replace(replay, standings=[quicker]))
    tied = [replace(racer, place=1, time_ms=1) for racer in (ann, zoe)]
    either.save("other course", "MAIN", {}, replace(replay, speed=1000, standings=tied))
    either.save("again", "MAIN", {}, replace(replay, standings=[replace(quicker, time_ms=900)]))
    assert either.wins(9) == [("Zoë", 3), ("Ann", 2)]
    assert either.best_times(replay.course_id(), 2) == [("Zoë", 300, "solo"), ("Ann", 400, "first")]


def test_pruning_takes_a_races_replay_wins_and_times_with_it(either, replay):
    either.save("kept", "MAIN", {}, on_day(9, replay))
    assert either.prune("2026-01-09") == 1
    assert (ids(either), either.replay("first"), either.wins(9)) == (["kept"], None, [("Ann", 1)])
    assert either.prune("2027") == 1
    either.save("first", "MAIN", {"speed": 10}, replay)
    assert_holds_the_race(either, replay)


def test_a_replay_of_the_largest_size_is_both_kept_and_read(empty, replay, monkeypatch):
    for module in ("store.store", "replays.replay"):
        limit = f"maze_shared.{module}.MAX_REPLAY_BYTES"
        monkeypatch.setattr(limit, len(replay_bytes(replay)))
    assert empty.save("long", "MAIN", {}, replay) is True
    assert parse_replay(empty.replay("long")) == replay


def test_results_are_kept_when_their_replay_is_too_large(database, replay, monkeypatch):
    empty = Store(database)
    monkeypatch.setattr(store_module, "MAX_REPLAY_BYTES", len(replay_bytes(replay)) - 1)
    assert empty.save("long", "MAIN", {}, replay) is False
    assert (ids(empty), empty.replay("long")) == ([None], None)


def test_two_stores_may_start_and_write_in_one_folder_at_once(tmp_path, replay):
    def serve(room):
        own = Store(tmp_path, patience=60)
        return [own.save(f"{room}{number}", room, {}, replay) for number in range(10)]

    with ThreadPoolExecutor(2) as servers:
        assert list(servers.map(serve, "AB")) == [[True] * 10] * 2
    assert len(set(ids(Store(tmp_path)))) == 20


@pytest.mark.parametrize("lock", ["BEGIN IMMEDIATE", "BEGIN; SELECT * FROM races"])
def test_a_locked_store_is_left_as_it_was_and_works_again_afterwards(store, replay, lock):
    before = folder_of(store)
    with closing(connect(Path(store.name), isolation_level=None)) as other:
        other.executescript(lock)
        with pytest.raises(StoreError, match="locked"):
            store.save("second", "MAIN", {}, replay)
        assert ids(store) == ["first"]
    assert folder_of(store) == before
    store.save("second", "MAIN", {}, replay)
    assert ids(store) == ["first", "second"]


# File modes do not stop root, so SQLite itself is told to refuse.
def read_only(path, **settings):
    return connect(f"{path.as_uri()}?mode=ro", uri=True, **settings)


def with_no_room_to_grow(path, **settings):
    db = connect(path, **settings)
    db.execute("PRAGMA max_page_count = 1")
    return db


@pytest.mark.parametrize(
    ("disk", "cause"), [(read_only, "readonly"), (with_no_room_to_grow, "full")]
)
def test_a_store_that_cannot_be_written_can_still_be_read(store, replay, monkeypatch, disk, cause):
    before = folder_of(store)
    monkeypatch.setattr(sqlite3, "connect", disk)
    with pytest.raises(StoreError, match=f"cannot use .*{cause}.*--data"):
        store.save("second", "MAIN", {}, replace(replay, started="x" * 50_000))
    assert_holds_the_race(store, replay)
    assert folder_of(store) == before


def overwritten(store):
    Path(store.name).write_bytes(b"Not a database at all. " * 50)


def cut_short(store):
    Path(store.name).write_bytes(Path(store.name).read_bytes()[:5000])


def foreign(store):
    Path(store.name).unlink()
    run_sql(store, "CREATE TABLE recipes (name); PRAGMA user_version = 7")


def newer(store):
    run_sql(store, "PRAGMA user_version = 2")


@pytest.mark.parametrize(
    ("spoil", "error", "cause"),
    [
        (overwritten, StoreError, "not a database"),
        (cut_short, StoreError, "malformed"),
        (foreign, StoreError, "belongs to another program"),
        (newer, BadInput, "schema version 2.*upgrade"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_as_it_was(store, replay, spoil, error, cause):
    spoil(store)
    before = folder_of(store)
    for use in (
        store.prepare,
        lambda: store.save("second", "MAIN", {}, replay),
        lambda: store.prune("2027"),
        lambda: ids(store),
    ):
        with pytest.raises(error, match=cause):
            use()
    assert folder_of(store) == before


def test_a_file_in_place_of_the_folder_is_explained(tmp_path):
    (tmp_path / "data").write_text("notes")
    with pytest.raises(StoreError, match="another --data folder"):
        Store(tmp_path / "data").prepare()


def test_pruning_lets_go_of_the_store_between_batches(store, replay, monkeypatch):
    for number in range(2):
        store.save(f"old {number}", "MAIN", {}, replay)
    pauses = []

    def pause(seconds):
        pauses.append(seconds)
        Store(Path(store.name).parent, patience=0).save(
            f"new {len(pauses)}", "MAIN", {}, on_day(9, replay)
        )

    monkeypatch.setattr(store_module, "_RACES_PRUNED_AT_A_TIME", 2)
    monkeypatch.setattr(store_module, "_PRUNE_HOLD_SECONDS", 0)
    monkeypatch.setattr(store_module.time, "sleep", pause)
    assert (store.prune("2026-01-09"), ids(store)) == (3, ["new 1", "new 2"])
    assert min(pauses) > 0.1  # the longest that SQLite sleeps between two looks at a lock
