"""The month's table, streaks and merged players, on SQLite and on PostgreSQL."""

from itertools import count

import pytest
from msgspec.structs import replace

from maze_shared.errors import BadInput, CommandError
from maze_shared.protocol.messages import Standing
from maze_shared.store.dates import checked_date, checked_month
from maze_shared.store.details import Day, MatchEnd, MatchRace, PlayerResult, WhoRaced
from maze_shared.store.merging import merge_players
from maze_shared.store.removing import HIDDEN_NAME, hide_name, remove_player
from maze_shared.store.schema import SEASONS
from maze_shared.store.store import Store

TODAY = "2026-01-30"


def results(order, finishers=99):
    return [
        PlayerResult(
            id, id.upper(), False, n, *((n, 100) if n <= finishers else (None, None)), 4, 0, True
        )
        for n, id in enumerate(order, 1)
    ]


class Office:
    def __init__(self, store, replay):
        self.store, self.tables, self._replay, self._ids = (
            store,
            store.leaderboards,
            replay,
            count(),
        )

    def match(self, date, order, tries=1):
        """A rated match of one race. Return what it added. A save may be tried again."""
        id = f"m{next(self._ids)}"
        end = MatchEnd(id, date, {player: place for place, player in enumerate(order, 1)})
        who_raced = WhoRaced(results(order), match_end=end)
        for _ in range(tries):
            self.store.save(f"r{id}", "main", {"fog": 2}, self._replay, who_raced=who_raced)
        if tries > 1:
            self.store.save_who_raced(who_raced)
        return self.tables.added_by(id)

    def race(self, order):
        who_raced = WhoRaced(results(order))
        self.store.save(f"r{next(self._ids)}", "main", {}, self._replay, who_raced=who_raced)

    def podium(self, date, places):
        end = MatchEnd(f"m{next(self._ids)}", date, places)
        self.store.save_who_raced(WhoRaced(match_end=end))

    def daily(self, date, player, *, finished=True, began_ms=0):
        self.store.save_who_raced(WhoRaced(results([player], finished), date, zero_ms=began_ms))

    def table(self, month="2026-01", own=""):
        rows = self.tables.season(month, TODAY, own).table
        return [(row.place, row.name, row.points, row.days) for row in rows]


@pytest.fixture
def office(database, replay):
    return Office(Store(database, patience=60), replay)


def test_a_days_first_match_gives_points_by_place_and_the_daily_gives_one(office):
    added = office.match("2026-01-05", "abcdefgh", tries=2)
    assert added == dict(zip("abcdefgh", (10, 8, 6, 5, 4, 3, 2, 2), strict=True))
    assert office.match("2026-01-05", "hi") == {"h": 0, "i": 8}
    office.daily("2026-01-05", "a"), office.daily("2026-01-06", "a")
    office.daily("2026-01-06", "b", finished=False)
    assert office.table()[:4] == [(1, "A", 12, 2), (2, "B", 8, 1), (2, "I", 8, 1), (4, "C", 6, 1)]


def test_the_best_twelve_days_count_and_each_month_has_its_champions(office):
    for day in range(1, 13):
        office.match(f"2026-01-{day:02}", "ab")
    assert office.match("2026-01-13", "ba") == {"b": 2, "a": 0}
    office.match("2025-12-31", "cd"), office.match("2025-11-01", "cd")
    office.match("2025-11-02", "dc")
    season = office.tables.season("2026-01", TODAY)
    assert (office.table(), season.days_left) == ([(1, "A", 120, 13), (2, "B", 98, 13)], 2)
    won = [(each.month, each.name) for each in season.champions]
    assert won == [("2025-12", "C"), ("2025-11", "C"), ("2025-11", "D")]
    assert office.tables.season("2025-12", TODAY).days_left == 0


def test_a_player_below_the_first_hundred_has_its_own_place(office):
    office.match("2026-01-05", [f"p{n:03}" for n in range(103)])
    assert len(office.table()) == len(office.table(own="p001")) == 100
    assert office.table(own="p102")[100:] == [(7, "P102", 2, 1)]
    (own,) = office.tables.leaderboard("p102").people[100:]
    assert (own.player, own.place) == ("p102", 103)


def test_pruning_changes_no_table_and_removing_and_hiding_reach_them(office):
    office.match("2025-12-05", "abc"), office.match("2026-01-05", "abc")
    before = office.tables.season("2026-01", TODAY)
    assert office.store.prune("2100") == 2
    assert office.tables.season("2026-01", TODAY) == before
    remove_player(office.store.database, "a")
    hide_name(office.store.database, "b")
    office.match("2026-01-06", "ac"), office.daily("2026-01-06", "a")
    assert office.table() == [(1, "C", 14, 2), (2, HIDDEN_NAME, 8, 1)]
    assert [each.name for each in office.tables.season("2026-01", TODAY).champions] == [HIDDEN_NAME]


def test_a_streak_is_the_days_in_a_row_that_were_finished_up_to_yesterday_or_today(office):
    for day in (25, 27, 28, 29):
        office.daily(f"2026-01-{day}", "a")
    office.daily("2026-01-26", "a", finished=False)
    days = ("2026-01-29", "2026-01-30", "2026-01-31")
    assert [office.tables.player("a", day).daily_streak for day in days] == [3, 3, 0]


def test_merging_gives_what_one_player_would_have_had(office, tmp_path, replay):
    one = Office(Store(tmp_path / "one"), replay)
    for each, new in ((office, "n"), (one, "a")):
        each.match("2026-01-05", "ba"), each.match("2026-01-05", [new, "b"])
        each.match("2026-01-06", [new, "b"]), each.daily("2026-01-28", "a")
        each.daily("2026-01-29", new, began_ms=1)
        each.daily("2026-01-29", "a", finished=False, began_ms=2)
    merge_players(office.store.database, "a", "n")
    assert office.table() == one.table() == [(1, "A", 20, 4), (2, "B", 18, 2)]
    page = office.tables.player("n", TODAY)
    assert page == one.tables.player("a", TODAY)
    assert (page.races, page.daily_streak, page.recent[0].kind) == (3, 2, "Fog race")
    assert office.tables.leaderboard() == one.tables.leaderboard()
    office.match("2026-01-07", "nab")  # both were still seated
    assert (office.tables.merged(), office.table()[0][2:]) == ({"n": "a"}, (30, 5))


def test_two_who_raced_each_other_are_not_merged_even_after_pruning(office):
    office.match("2026-01-05", "ab")
    for _ in range(2):
        with pytest.raises(CommandError, match="A and B raced each other, in race rm0 on 2026-01"):
            merge_players(office.store.database, "a", "b")
        office.store.prune("2100")
    for other, why in (("a", "the same player"), ("z", "no player 'z'")):
        with pytest.raises(CommandError, match=why):
            merge_players(office.store.database, "a", other)
    assert len(office.table()) == 2


@pytest.mark.parametrize("merged_before_the_podium", [False, True])
def test_someone_who_changed_browser_in_a_match_counts_once_in_it(office, merged_before_the_podium):
    office.race("abcd")
    office.race("nbcd")
    if merged_before_the_podium:
        merge_players(office.store.database, "n", "a")
    office.podium("2026-01-05", {"b": 1, "a": 2, "c": 3, "n": 3, "d": 5})
    office.podium("2026-01-06", {"a": 1, "n": 2})  # which was one person alone, so no match
    merge_players(office.store.database, "n", "a")
    assert office.table() == [(1, "B", 10, 1), (2, "N", 8, 1), (3, "C", 6, 1), (4, "D", 5, 1)]


def test_a_day_says_what_already_counts_under_either_id_of_a_merged_player(office):
    assert office.tables.day_of("a", TODAY) == Day(has_match=False, has_daily_try=False)
    office.match(TODAY, "ab")
    office.daily(TODAY, "n", finished=False)
    assert office.tables.day_of("a", TODAY) == Day(has_match=True, has_daily_try=False)
    assert office.tables.day_of("n", TODAY) == Day(has_match=False, has_daily_try=True)
    merge_players(office.store.database, "a", "n")
    assert office.tables.day_of("n", TODAY) == Day(has_match=True, has_daily_try=True)
    assert office.tables.day_of("a", "2026-01-31") == Day(has_match=False, has_daily_try=False)


def test_matches_from_before_the_months_table_count_by_the_points_that_they_had(
    database, tmp_path, replay
):
    old, ids = Store(tmp_path / "old"), count()

    def save(match, order, finishers=99, room="main", **options):
        players = results(order, finishers)
        standings = [Standing(p.racer, p.name, 4, p.place, p.time_ms) for p in players]
        race, details = replace(replay, standings=standings), {"who_raced": WhoRaced(players)}
        old.save(f"r{next(ids)}", room, options, race, match=MatchRace(*match), **details)

    save(("whole", 1, 2), "abc", finishers=1), save(("whole", 2, 2), "bac")
    save(("unfinished", 1, 2), "xy"), save(("pruned", 2, 2), "xy")
    save(("seeded", 1, 1), "xy", seed=0), save(("guests", 1, 1), "xy", room="GUESTS")
    old.save_who_raced(WhoRaced(results("c"), "2026-01-03"))
    with old.database.writing() as db:
        later = "match_places season_totals merged_players store_id daily_tries unrated_merges"
        for table in later.split():
            db.execute(f"DROP TABLE {table}")
        db.execute("DROP INDEX daily_by_player")
        db.execute("DELETE FROM migrations WHERE number >= ?", (SEASONS,))
    copy = Store(database)
    old.copy_into(copy)
    old.bring_up_to_date()
    for store in (old, copy):
        assert Office(store, replay).table() == [(1, "A", 10, 1), (2, "B", 8, 1), (3, "C", 7, 2)]


@pytest.mark.parametrize("text", ["", "2026-13", "2026-1", "0000-01", "２０２６-01", "2026-W01"])
def test_a_bad_month_or_date_is_told_the_form(text):
    with pytest.raises(BadInput, match="YYYY-MM,"):
        checked_month(text)
    with pytest.raises(BadInput, match="YYYY-MM-DD"):
        checked_date(f"{text}-01")
