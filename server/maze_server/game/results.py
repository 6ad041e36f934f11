"""A race's outcome in messages and words: the win, the results, and each racer's own summary."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from maze_server.game.events import Saved, Terms
from maze_server.game.outcome import Showing
from maze_server.game.register import Register
from maze_shared.formatting import count, ordinal, race_time, rating, who_wins
from maze_shared.protocol import messages as m
from maze_shared.rules.entry import Entry
from maze_shared.rules.pace import GAP, to_ms
from maze_shared.rules.race import Race

_NAMES_LOGGED, _NAMES_SHARED = 5, 8


def win_message(race: Race, terms: Terms) -> m.Win:
    winners, time_ms, ghost = race.winners(), race.mode.won_ms or 0, terms.course.ghost
    win = m.Win(terms.number, [entry.id for entry in winners], time_ms)
    win.text = who_wins([entry.name for entry in winners])
    if ghost and ghost.time_ms < time_ms:
        win.text, win.ghost_won = "The ghost wins", True
    return win


def win_for_the_log(race: Race, win: m.Win) -> str:
    winners = race.winners()
    names = ", ".join(entry.name for entry in winners[:_NAMES_LOGGED])
    if len(winners) > _NAMES_LOGGED:
        names += " and more"
    verb = "wins" if len(winners) == 1 else "win"
    return f"{names} {verb} race {win.race} in {race_time(win.time_ms)} s"


def results_message(
    race: Race, terms: Terms, standings: list[m.Standing], register: Register, saved: Saved
) -> m.Results:
    course = terms.course
    results = m.Results(terms.number, standings, course.shortest, course.seed, saved.replay)
    results.best, results.previous_best_ms = saved.best, saved.previous_best_ms
    results.daily = terms.daily
    if course.ghost:
        results.ghost = m.Best(course.ghost.name, course.ghost.time_ms)
    for row in results.standings:
        moved = saved.ratings.get(register.player(row.id) or "")
        if moved and not register.why_unrated(race.entries[row.id]):
            row.rating, row.rating_change = moved.rating, moved.change
    return results


def with_match(results: m.Results, match: m.MatchTable | None, win: m.Win | None) -> m.Results:
    """A copy with the match's table, and the headline that goes with it."""
    score = results.standings[0].score if results.standings else None
    text = who_wins([]) if score is None else "Nobody scored"
    if match and match.race >= match.of and match.table:
        text = f"{who_wins([row.name for row in match.table if row.place == 1])} the match"
    elif win and score:
        text = f"{win.text} with a score of {score}"
    elif win:
        time_ms = results.ghost.time_ms if results.ghost and win.ghost_won else win.time_ms
        text = f"{win.text} in {race_time(time_ms)} s"
    return replace(results, match=match, text=text)


def match_to_share(match: m.MatchTable | None, date: str) -> str | None:
    """The end of a match, as a line for a chat."""
    if not (match and match.race >= match.of and len(match.table) > 1):
        return None
    rows = (
        f"{ordinal(row.place)} {row.name}, {count(row.points, 'point')}"
        + (f" (+{row.season_points} this month)" if row.season_points else "")
        for row in match.table[:_NAMES_SHARED]
    )
    return f"Maze Race {date}: {'; '.join(rows)}."


def in_match(own: m.Summary, score: m.Score, place: int | None) -> m.Summary:
    """A copy that has the month's points, and tells a place in the race from one in the match."""
    own = replace(own, lines=[*_season_lines(score.season_points), *own.lines])
    if place and place != score.place and own.text and own.text.endswith(ordinal(place)):
        own.text += f" this race, and {ordinal(score.place)} overall"
    return own


def _season_lines(added: int | None) -> list[str]:
    if added == 0:
        return ["No points for the month: a day's first match counts, on your best 12 days."]
    return [f"+{added} in this month's table"] if added else []


def summary(
    showing: Showing, race: Race, terms: Terms, register: Register, saved: Saved
) -> m.Summary:
    entry = showing.entry
    player = register.player(entry.id) or ""
    own = m.Summary(terms.number, [], text=_how_it_went(showing, terms))
    if (moved := saved.ratings.get(player)) and not register.why_unrated(entry):
        figure = rating(moved.rating, moved.provisional)
        own.lines.append(f"Your rating is {figure} ({moved.change:+})")
    elif terms.announced_rated:
        own.lines.append(_why_no_rating(entry, race, register))
    if terms.daily and entry.seq and player and not entry.bot:
        if saved.first_tries is None:
            own.lines.append("The daily table will have your first try once it is saved.")
        elif player not in saved.first_tries:
            own.lines.append("This was practice: only your first try counts.")
        elif entry.time_ms is None:
            own.lines.append("That was your try for the day. Any more are practice.")
        else:
            efficiency = round(100 * terms.course.shortest / entry.seq)
            figures = f"{entry.time_ms / 1000:.1f} s, {efficiency}% efficient"
            own.share = f"Maze Race daily {terms.daily}: {figures}"
    if entry.time_ms is not None:
        best_ms = saved.previous_best_ms or saved.previous_bests.get(player)
        own.lines += _comparisons(entry.time_ms, showing.route, terms, best_ms)
    return own


def _how_it_went(showing: Showing, terms: Terms) -> str:
    entry = showing.entry
    if not (entry.seq or entry.score):
        return ""
    if not entry.place:
        far = terms.course.progress(entry.racer.tile, entry.racer.held)
        return f"You got {far}% of the way" if far else "You went exploring"
    if entry.score is None:
        return f"You made it! {ordinal(entry.place)}"
    did = f"took {count(entry.gems_taken, 'gem')}"
    if entry.minotaur:
        did = f"caught someone {count(entry.catches, 'time')}"
    if not (entry.catches if entry.minotaur else entry.gems_taken):
        return "No catch this time" if entry.minotaur else "No gem this time"
    return f"You {did}, and came {ordinal(entry.place)}"


def _why_no_rating(entry: Entry, race: Race, register: Register) -> str:
    if race.mode.won_ms is None:
        return "Not rated: nobody finished."
    if why := register.why_unrated(entry):
        return f"Not rated: {why}."
    everyone = chain(race.entries.values(), race.left)
    others = (other for other in everyone if other is not entry and other.bot == entry.bot)
    if all(register.why_unrated(other) for other in others):
        return f"Not rated: no other {'bot' if entry.bot else 'player'} raced from the start."
    return "Your rating will change once the server has saved this race."


def _comparisons(time_ms: int, route: int, terms: Terms, best_ms: int | None) -> Iterator[str]:
    ghost = terms.course.ghost
    if ghost:
        yield _against(time_ms - ghost.time_ms, "the ghost", "You beat the ghost")
    behind_ms = time_ms - to_ms(route * GAP, terms.options.speed)
    yield f"{race_time(behind_ms)} s off a perfect run" if behind_ms > 0 else "A perfect run!"
    if best_ms and not (ghost and ghost.time_ms == best_ms):
        yield _against(time_ms - best_ms, "your best", "A new best,")


def _against(behind_ms: int, other: str, beaten: str) -> str:
    if behind_ms < 0:
        return f"{beaten} by {race_time(-behind_ms)} s!"
    return f"{race_time(behind_ms)} s behind {other}" if behind_ms else f"Level with {other}"
