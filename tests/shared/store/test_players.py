"""Players, ratings and the daily table, on SQLite and on PostgreSQL."""

import random
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from statistics import correlation

import pytest

from maze_shared.errors import CommandError
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import parse_replay
from maze_shared.store.details import Attendance, PlayerResult
from maze_shared.store.leaderboards import HIDDEN_NAME
from maze_shared.store.ledger import rebuild_ratings
from maze_shared.store.ratings import Skill, rate
from maze_shared.store.store import Store
from maze_shared.store.upkeep import copy_store, hide_name, remove_player

TODAY = "2026-01-31"


@pytest.fixture
def store(database):
    return Store(database, patience=60)


def racer(player, place, *, name=None, id=1, bot=False, rated=True, began_ms=0):
    return PlayerResult(
        player, name or player, bot, id, place, place and 100 * place, 4, began_ms, rated
    )


@pytest.fixture
def save(store, replay):
    def save(id, *players, to=store, **attendance):
        to.save(
            id, "main", {}, replay, attendance=Attendance(players, **{"listed": True} | attendance)
        )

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
        assert rebuild_ratings(db) == 12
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
    store.save_attendance(Attendance([racer("a", None, began_ms=100)], TODAY))
    save("third try", racer("b", 1, began_ms=5000), daily=TODAY)
    assert [(row.name, row.time_ms) for row in store.leaderboards.daily(TODAY).table] == [
        ("b", 200),
        ("a", None),
    ]


def test_a_removed_player_and_a_hidden_name_are_gone_from_pages_results_and_replays(store, save):
    field = racer("a", 1, name="Ann"), racer("z", 2, name="Zoë", id=2)
    save("one", *field, daily=TODAY)
    before = ratings(store)
    assert (remove_player(store, "a"), remove_player(store, "nobody"), hide_name(store, "ZOË")) == (
        True,
        False,
        1,
    )
    with store.database.writing() as db:
        rebuild_ratings(db)
    assert (ratings(store), store.leaderboards.player("a", TODAY)) == ({"z": before["z"]}, None)
    replay = parse_replay(store.replay("one"))
    assert ([run.name for run in replay.racers], find_fault(replay)) == (
        [HIDDEN_NAME] * 2 + ["dfs"],
        None,
    )
    assert not re.search("Ann|Zo", str([list(store.races()), store.wins(9)]))
    save("two", *field, daily=TODAY)
    shown = [*store.leaderboards.leaderboard().people, *store.leaderboards.daily(TODAY).table]
    assert [row.name for row in shown] == [HIDDEN_NAME] * 2
    assert not re.search("Ann|Zo", str([list(store.races()), store.wins(9), store.replay("two")]))


@pytest.mark.parametrize(("fixture", "players"), [("v1", 0), ("v2", 2)])
def test_a_released_store_is_copied_whole_into_an_empty_one(
    store, save, tmp_path, version_1, fixture, players
):
    shutil.copytree(version_1.with_name(fixture), tmp_path / "old")
    old = Store(tmp_path / "old")
    assert copy_store(old, store) == 1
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
        copy_store(old, store)


def test_ratings_find_the_true_order_better_than_counting_wins():
    rng, skills, wins = random.Random(1), [Skill()] * 30, [0] * 30
    for _ in range(100):
        field = sorted(rng.sample(range(30), 8), key=lambda player: -rng.gauss(player, 6))
        wins[field[0]] += 1
        for player, skill in zip(field, rate([skills[p] for p in field], range(1, 9)), strict=True):
            skills[player] = skill

    def rank_correlation(values):
        ranks = [
            sum(other < value for other in values) + values.count(value) / 2 for value in values
        ]
        return round(correlation(range(30), ranks), 2)

    assert (rank_correlation([skill.mu for skill in skills]), rank_correlation(wins)) == (
        0.98,
        0.93,
    )


def test_private_races_push_no_replay_off_a_page(store, save):
    save("public", racer("a", 1))
    for number in range(21):
        save(f"solo{number}", racer("a", 1), listed=False)
    replays = [race.replay for race in store.leaderboards.player("a", TODAY).recent]
    assert replays == [None] * 20 + ["public"]


def test_no_rating_is_shown_below_100():
    assert [Skill(mu, 1).rating for mu in (-1.6, 1, 25)] == [100, 100, 1500]


def test_a_made_up_name_never_replaces_one_that_was_given(store, save):
    save("one", racer("a", 1, name="Ada"))
    save("two", racer("a", 1, name="Bold Hare")._replace(made_up_name=True))
    assert store.leaderboards.name("a") == "Ada"


def test_only_the_daily_attempt_that_began_first_is_a_first_try(store, save):
    early, late = (Attendance([racer("a", 1)], daily=TODAY, zero_ms=ms) for ms in (1000, 2000))
    store.save_attendance(early)
    store.save_attendance(late)
    assert [store.leaderboards.first_tries(each) for each in (early, late)] == [{"a"}, set()]
