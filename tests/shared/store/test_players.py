"""Players, ratings and the daily table, on SQLite and on PostgreSQL."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from maze_shared.errors import CommandError
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import parse_replay
from maze_shared.store.details import PlayerResult, WhoRaced
from maze_shared.store.ratings import rebuild_ratings
from maze_shared.store.removing import HIDDEN_NAME, hide_name, remove_player
from maze_shared.store.store import Store

TODAY = "2026-01-31"
TOMORROW = "2026-02-01"


@pytest.fixture
def store(database):
    return Store(database, patience=60)


def racer(player, place, *, name=None, id=1, bot=False, rated=True, began_ms=0):
    return PlayerResult(
        player, name or player, bot, id, place, place and 100 * place, 4, began_ms, rated
    )


@pytest.fixture
def save(store, replay):
    def save(id, *players, to=store, **who_raced):
        to.save(id, "main", {}, replay, who_raced=WhoRaced(players, **{"listed": True} | who_raced))

    return save


def ratings(store):
    board = store.leaderboards.leaderboard()
    return {row.player: row.rating for row in board.people + board.bots}


def test_a_race_is_rated_once_in_pools_with_ties_level_and_a_name_is_only_a_label(store, save):
    field = (
        racer("a", 1, name="Sam"),
        racer("b", 1, name="Sam"),
        racer("c", 3),
        racer("d", None),
        racer("e", None),
    )
    for _ in range(2):
        save("one", *field, racer("bot", 2, bot=True), racer("late", 4, rated=False))
    rated = ratings(store)
    assert rated["a"] == rated["b"] > rated["c"] > rated["d"] == rated["e"]
    assert (len(rated), store.leaderboards.rating_changes("one")["d"].change) == (
        5,
        rated["d"] - 1500,
    )
    save("two", racer("a", 1, name="Sammy"), racer("b", 2, name="Sam"))
    first, *_ = store.leaderboards.leaderboard().people
    assert (first.name, first.races, first.wins, first.provisional) == ("Sammy", 2, 2, True)


def test_two_servers_lose_no_update_and_neither_pruning_nor_a_rebuild_changes_a_rating(
    store, database, save
):
    def serve(rival):
        for number in range(6):
            save(
                f"{rival}{number}",
                racer("a", 1 + number % 2),
                racer(rival, 2 - number % 2),
                to=Store(database, 60),
            )

    with ThreadPoolExecutor(2) as servers:
        list(servers.map(serve, "bc"))
    before, page = ratings(store), store.leaderboards.player("a", TODAY)
    assert (page.races, page.wins, len(page.recent), page.provisional) == (12, 6, 12, False)
    assert store.prune("2027") == 12
    with store.database.writing() as db:
        db.execute("UPDATE players SET mu = 0")
    assert rebuild_ratings(store.database) == 12
    assert (ratings(store), store.leaderboards.player("a", TODAY).history) == (before, page.history)


def test_a_page_links_no_replay_of_an_unlisted_room_or_of_todays_daily(store, save):
    save("open", racer("a", 1))
    save("private", racer("a", 1), listed=False)
    save("daily", racer("a", 1), daily=TODAY)
    links = [
        [race.replay for race in store.leaderboards.player("a", day).recent]
        for day in (TODAY, "2026-02-01")
    ]
    assert links == [[None, None, "open"], ["daily", None, "open"]]


def test_the_daily_table_keeps_the_attempt_that_began_first_and_no_bots(store, save):
    save(
        "second try",
        racer("a", 1, began_ms=900),
        racer("b", 2),
        racer("bot", 3, bot=True),
        daily=TODAY,
    )
    store.save_who_raced(WhoRaced([racer("a", None, began_ms=100)], TODAY))
    save("third try", racer("b", 1, began_ms=5000), daily=TODAY)
    assert [(row.name, row.time_ms) for row in store.leaderboards.daily(TODAY, TODAY).table] == [
        ("b", 200),
        ("a", None),
    ]


def test_a_removed_player_and_a_hidden_name_are_gone_from_pages_results_and_replays(store, save):
    field = racer("a", 1, name="Ann"), racer("z", 2, name="Zoë", id=2)
    save("one", *field, daily=TODAY)
    before = ratings(store)
    assert remove_player(store.database, "a")
    assert not remove_player(store.database, "nobody")
    assert hide_name(store.database, "ZOË") == 1
    rebuild_ratings(store.database)
    assert store.leaderboards.find("Ann") == store.leaderboards.find("Zo") == []
    assert (ratings(store), store.leaderboards.player("a", TODAY)) == ({"z": before["z"]}, None)
    replay = parse_replay(store.replay("one"))
    assert ([run.name for run in replay.racers], find_fault(replay)) == (
        [HIDDEN_NAME] * 2 + ["dfs"],
        None,
    )
    assert not re.search("Ann|Zo", str([list(store.races()), store.wins(9)]))
    save("two", *field, daily=TODAY)
    shown = [
        *store.leaderboards.leaderboard().people,
        *store.leaderboards.daily(TODAY, TODAY).table,
    ]
    assert [row.name for row in shown] == [HIDDEN_NAME] * 2
    assert not re.search("Ann|Zo", str([list(store.races()), store.wins(9), store.replay("two")]))


@pytest.mark.parametrize(("fixture", "players"), [("v1", 0), ("v2", 2)])
def test_a_released_store_is_copied_whole_into_an_empty_one(
    store, save, tmp_path, version_1, fixture, players
):
    shutil.copytree(version_1.with_name(fixture), tmp_path / "old")
    old = Store(tmp_path / "old")
    assert old.copy_into(store) == 1
    ((race,),) = store.races()
    assert ([[race]], store.replay(race.replay)) == (list(old.races()), old.replay(race.replay))
    assert (store.leaderboards.leaderboard(), len(ratings(store))) == (
        old.leaderboards.leaderboard(),
        players,
    )
    assert store.best_times(race.course, 9) == old.best_times(race.course, 9) != []
    save("new", racer("a", 1))
    assert sum(len(page) for page in store.races()) == 2
    with pytest.raises(CommandError, match="not empty"):
        old.copy_into(store)


def test_private_races_push_no_replay_off_a_page(store, save):
    save("public", racer("a", 1))
    for number in range(21):
        save(f"solo{number}", racer("a", 1), listed=False)
    replays = [race.replay for race in store.leaderboards.player("a", TODAY).recent]
    assert replays == [None] * 20 + ["public"]


def test_a_made_up_name_never_replaces_one_that_was_given(store, save):
    save("one", racer("a", 1, name="Ada"))
    save("two", racer("a", 1, name="Bold Hare")._replace(made_up_name=True))
    assert store.leaderboards.name("a") == "Ada"


def test_only_the_daily_attempt_that_began_first_is_a_first_try(store, save):
    early, late = (WhoRaced([racer("a", 1)], daily=TODAY, zero_ms=ms) for ms in (1000, 2000))
    store.save_who_raced(early)
    store.save_who_raced(late)
    assert [store.leaderboards.first_tries(each) for each in (early, late)] == [{"a"}, set()]


def save_try(store, replay, id, zero_ms, *, alone=True, listed=False):
    """Ann's try at today's maze, in which she takes 5 steps where 4 would do."""
    own = replace(replay.standings[0], steps=5)
    race = replace(replay, standings=[own], racers=replay.racers[: 1 if alone else None])
    who_raced = WhoRaced([racer("a", 1)], TODAY, listed, zero_ms)
    store.save(id, "ROOM", {"daily": True}, race, who_raced=who_raced)


def test_practice_is_marked_and_a_first_try_keeps_its_line_even_after_pruning(store, replay):
    save_try(store, replay, "first", 1000)
    save_try(store, replay, "again", 2000)
    line = "Maze Race daily 2026-01-31: 0.1 s, 80% efficient"
    recent = store.leaderboards.player("a", TODAY).recent
    assert [(race.practice, race.share) for race in recent] == [(True, None), (False, line)]
    store.prune("2027")
    (attempt,) = store.leaderboards.daily(TODAY, TOMORROW, "a").table
    assert (attempt.share, attempt.replay) == (line, None)


def test_a_try_that_was_given_up_and_never_stored_makes_the_next_one_practice(store, replay):
    store.save_who_raced(WhoRaced([racer("a", None)], TODAY, zero_ms=1000))
    save_try(store, replay, "again", 2000)
    (race,) = store.leaderboards.player("a", TODAY).recent
    (attempt,) = store.leaderboards.daily(TODAY, TOMORROW, "a").table
    assert (race.practice, race.share, attempt.share, attempt.replay) == (True, None, None, None)


@pytest.mark.parametrize(
    ("room", "to_others_later"),
    [({}, "first"), ({"alone": False, "listed": True}, "first"), ({"alone": False}, None)],
)
def test_a_dailys_replay_is_its_racers_own_until_the_day_is_over(
    store, replay, room, to_others_later
):
    def shown(today, viewer):
        (attempt,) = store.leaderboards.daily(TODAY, today, viewer).table
        (race,) = store.leaderboards.player("a", today, viewer).recent
        return {attempt.replay, race.replay}

    save_try(store, replay, "first", 1000, **room)
    assert shown(TODAY, "a") == shown(TOMORROW, "a") == {"first"}
    assert shown(TODAY, "") == shown(TODAY, "b") == {None}
    assert shown(TOMORROW, "") == {to_others_later}


@pytest.mark.parametrize(
    ("ghost_ms", "places", "wins"),
    [(399, [2, 3], []), (400, [1, 3], [("Ann", 1)]), (700, [1, 2], [("Ann", 1)])],
)
def test_a_ghost_takes_a_place_from_those_whom_it_beats(store, save, ghost_ms, places, wins):
    field = racer("a", 1, rated=False), racer("z", 2, id=2, rated=False)
    save("one", *field, ghost_ms=ghost_ms)
    [[race]] = store.races()
    assert [row["place"] for row in json.loads(race.standings)] == [*places, None]
    on_pages = [store.leaderboards.player(id, TODAY).recent[0] for id in "az"]
    assert [(each.place, each.racers) for each in on_pages] == [(place, 4) for place in places]
    assert store.wins(9) == wins
    assert store.best_times(race.course, 1) == [("Ann", 400, "one")]


def test_a_search_puts_whole_names_first_and_takes_any_text_as_it_is(store, save):
    save("one", racer("a", 1, name="Adam"), racer("b", 2, name="ada"), racer("c", 3, name="100%"))
    save("two", racer("b", 1, name="ada"))
    found = store.leaderboards.find(" ADA ")
    assert [(each.player, each.races) for each in found] == [("b", 2), ("a", 1)]
    assert found[0].last_raced == "2026-01-02T03:04:05Z"
    assert [each.player for each in store.leaderboards.find("%")] == ["c"]
    assert store.leaderboards.find(" ") == store.leaderboards.find("' OR 1 --\0") == []
