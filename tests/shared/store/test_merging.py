"""Merging beside a running server, twice, and cut short, on SQLite and on PostgreSQL."""

import pytest

from maze_shared.names import made_up_name
from maze_shared.store import ratings
from maze_shared.store.details import PlayerResult, WhoRaced
from maze_shared.store.merging import CannotMerge, merge_players
from maze_shared.store.store import Store

TODAY = "2026-01-30"
EVENING = ["abc", "cb", "nbc", "bn", "mcb", "ca", "bm"]  # each race's order


@pytest.fixture
def store(database, monkeypatch):
    """It never waits, so a save that met the merge's lock would fail. A page is a race or two."""
    monkeypatch.setattr(ratings, "_ROWS_IN_A_PAGE", 4)
    return Store(database, patience=0)


@pytest.fixture
def play(replay):
    def play(store, orders, first=0, **who_raced):
        for number, order in enumerate(orders, first):
            field = [
                PlayerResult(id, id, False, place, place, 9, 4, 0, not who_raced)
                for place, id in enumerate(order, 1)
            ]
            present = WhoRaced(field, **who_raced)
            store.save(f"r{number}", "main", {}, replay, who_raced=present)

    return play


@pytest.fixture
def as_one_player(tmp_path, play):
    """The figures of a store in which these others were "a" all along."""

    def figures_of(orders, others):
        store = Store(tmp_path / "one")
        play(store, [order.translate(dict.fromkeys(map(ord, others), "a")) for order in orders])
        return figures(store)

    return figures_of


def figures(store):
    read = store.database.read
    skills = read("SELECT id, mu, sigma, races, wins FROM players ORDER BY id")
    return skills, read("SELECT * FROM ledger ORDER BY number, player")


def after_page(monkeypatch, number, action):
    """Do something once, when a rebuild has read and rated that page, and not yet stored it."""
    rate_page = ratings._Rebuild._rate
    pages = []

    def rate_and_act(rebuild, rows):
        corrections = rate_page(rebuild, rows)
        pages.append(rows)
        if len(pages) == number:
            action()
        return corrections

    monkeypatch.setattr(ratings._Rebuild, "_rate", rate_and_act)


@pytest.mark.parametrize("page", [1, 4])  # the first and the last
def test_races_that_are_saved_during_a_merge_are_kept_and_rated(
    store, play, as_one_player, monkeypatch, page
):
    play(store, EVENING)
    later = ["nc", "bca"]
    after_page(monkeypatch, page, lambda: play(store, later, len(EVENING)))
    merge_players(store.database, "a", "n")
    assert figures(store) == as_one_player(EVENING + later, "n")


def test_a_merge_during_another_leaves_both_right(store, play, as_one_player, monkeypatch):
    play(store, EVENING)
    after_page(monkeypatch, 3, lambda: merge_players(store.database, "a", "m"))
    merge_players(store.database, "a", "n")
    assert figures(store) == as_one_player(EVENING, "nm")


@pytest.mark.parametrize(
    "finish", [Store.prepare, lambda store: merge_players(store.database, "a", "n")]
)
def test_a_merge_that_is_cut_short_is_finished_by_a_start_or_another_try(
    store, play, as_one_player, monkeypatch, finish
):
    def interrupt():
        raise KeyboardInterrupt

    play(store, EVENING)
    after_page(monkeypatch, 2, interrupt)
    with pytest.raises(KeyboardInterrupt):
        merge_players(store.database, "a", "n")
    finish(store)
    assert figures(store) == as_one_player(EVENING, "n")


def test_asking_again_either_way_round_does_nothing_more(store, play, monkeypatch):
    play(store, ["ab", "nb", "mb"])
    assert merge_players(store.database, "a", "n")
    after_page(monkeypatch, 1, pytest.fail)
    assert not merge_players(store.database, "a", "n")
    assert not merge_players(store.database, "n", "a")
    with pytest.raises(CannotMerge, match="no player 'n'"):
        merge_players(store.database, "m", "n")
    assert store.leaderboards.merged() == {"n": "a"}


def test_two_who_raced_one_daily_are_refused_after_pruning_and_a_later_try_becomes_practice(
    store, play
):
    play(store, ["ab"], daily=TODAY, zero_ms=1000)
    play(store, ["n"], 1, daily=TODAY, zero_ms=2000)
    merge_players(store.database, "n", "a")
    assert [race.practice for race in store.leaderboards.player("n", TODAY).recent] == [True, False]
    store.prune("2100")
    with pytest.raises(CannotMerge, match="raced each other, in race r0"):
        merge_players(store.database, "n", "b")


@pytest.mark.parametrize(("keep", "other"), [("p1", "p2"), ("p2", "p1")])
def test_no_made_up_name_replaces_a_typed_one_even_when_a_client_sends_it_back(store, keep, other):
    def race_as(player, name):
        store.save_who_raced(WhoRaced([PlayerResult(player, name, False, 1, 1, 9, 4, 0, False)]))
        return store.leaderboards.name(keep)

    race_as("p1", "Ada")
    race_as("p1", made_up_name(1))
    race_as("p2", made_up_name(2))
    merge_players(store.database, keep, other)
    assert store.leaderboards.name(keep) == "Ada"
    assert race_as("p2", made_up_name(2)) == race_as("p1", made_up_name(2)) == "Ada"
    assert race_as("p2", "Ada L") == "Ada L"
