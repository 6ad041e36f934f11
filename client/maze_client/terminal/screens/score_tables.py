"""The tables of results: of one race, of a match, and of teams."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_client.terminal.drawing import style
from maze_client.terminal.drawing.canvas import Text, width_of
from maze_client.terminal.drawing.looks import Looks, team_label
from maze_client.terminal.drawing.tables import table_lines
from maze_shared import formatting
from maze_shared.protocol import messages as m

_LONGEST_LABEL = 24  # columns
_SHORTEST_LABEL = 8
_ROOMY = 52  # a table this wide has two spaces between its columns
_LABEL_WORTH_A_COLUMN = 16  # a column gives way before names are cut to less
_GIVING_WAY = ("Month", "Moves", "Steps", "Wins", "Award", "Time", "Score")  # in this order


class _Row(NamedTuple):
    """One racer."""

    player: m.Player
    place: Text
    figures: dict[str, Text]  # by their headings


def player_of(state: State, row: m.Score | m.Standing) -> m.Player:
    """Whoever has left is still shown as they were. In a match, so is everyone's team."""
    if here := state.players.get(row.id or -1):
        return structs.replace(here, team=row.team) if isinstance(row, m.Score) else here
    colour = row.colour if isinstance(row, m.Score) else None
    return m.Player(row.id or 0, row.name, False, False, True, 0, colour=colour, team=row.team)


def team_lines(teams: list[m.TeamScore] | None) -> list[Text]:
    if not teams:
        return []
    rows = [
        [_faint(row.place), team_label(row.team), _gain(row.gained), _strong(row.points)]
        for row in teams
    ]
    return [[], *table_lines(["", "Team", "Gain", "Points"], rows, "><>>")]


class ScoreTables:
    """The match's table if there is a match, and otherwise the race's."""

    def __init__(
        self, state: State, looks: Looks, race: RaceState, results: m.Results, chosen: int | None
    ) -> None:
        self._state = state
        self._looks = looks
        self._race = race
        self._results = results
        self._chosen = chosen
        self._raced = {row.id: row for row in results.standings}

    def lines(self, width: int, height: int) -> list[Text]:
        """The leaders, with this racer in the last place shown if it would be left out."""
        match = self._results.match
        rows = list(self._match_rows(match) if match else self._race_rows())
        most = max(height - 1, 1)
        own = [row for row in rows[most:] if row.player.id == (self._chosen or self._state.id)]
        rows = rows[: most - len(own)] + own
        headings = list(dict.fromkeys(name for row in rows for name in row.figures))
        gap = 2 if width >= _ROOMY else 1

        def table(label_width: int) -> list[Text]:
            return self._table(rows, headings, label_width, gap)

        for name in _GIVING_WAY:
            if name in headings and width_of(table(_LABEL_WORTH_A_COLUMN)[0]) > width:
                headings.remove(name)
        tables = map(table, range(_LONGEST_LABEL, _SHORTEST_LABEL, -1))
        fitting = (lines for lines in tables if width_of(lines[0]) <= width)
        return next(fitting, None) or table(_SHORTEST_LABEL)

    def _table(
        self, rows: list[_Row], headings: list[str], label_width: int, gap: int
    ) -> list[Text]:
        cells = []
        for player, place, figures in rows:
            label = self._looks.label(player, label_width, chosen=player.id == self._chosen)
            ready = [(style.GOOD, "✓")] if player.ready else []
            cells.append([place, label, *(figures.get(name, []) for name in headings), ready])
        align = "".join("<" if name == "Award" else ">" for name in headings)
        return table_lines(["", "Racer", *headings, ""], cells, f"><{align}<", gap)

    def _race_rows(self) -> Iterator[_Row]:
        players = self._state.players
        for row in self._results.standings:
            figures = self._outcome(row.id)
            if row.steps is None:
                figures["Moves"] = _plain(row.moves)
            else:
                figures["Steps"] = _plain(row.steps)
            if row.rating_change is not None:
                look = style.GOOD if row.rating_change > 0 else style.FAINT
                figures["Rating"] = [(look, f"{row.rating_change:+}")]
            elif row.id in players and players[row.id].wins and len(players) > 1:
                figures["Wins"] = _plain(players[row.id].wins)
            yield _Row(player_of(self._state, row), _faint(row.place or ""), figures)
        for id, player in players.items():
            if id not in self._raced and not player.ghost:
                yield _Row(player, [], {})

    def _match_rows(self, match: m.MatchTable) -> Iterator[_Row]:
        before = sorted(row.points - row.gained for row in match.table)
        for row in match.table:
            was = 1 + len(before) - bisect_right(before, row.points - row.gained)
            place = list(_faint(row.place))
            if match.race > 1 and was != row.place:
                place.insert(0, (style.GOOD, "↑") if was > row.place else (style.FAINT, "↓"))
            figures = {"Points": _strong(row.points)}
            if not self._race.ends_match:  # a podium is about the whole match
                figures = (
                    self._outcome(row.id or row.left_id) | {"Gain": _gain(row.gained)} | figures
                )
            if row.season_points:
                figures["Month"] = _gain(row.season_points)
            if row.award:
                figures["Award"] = [(style.GOLD, row.award.title)]
            yield _Row(player_of(self._state, row), place, figures)
        listed = {row.id for row in match.table}
        for id, player in self._state.players.items():
            if id not in listed:
                points = "" if player.points is None else player.points
                outcome = {} if self._race.ends_match else self._outcome(id)
                yield _Row(player, [], outcome | {"Points": _faint(points)})

    def _outcome(self, id: int | None) -> dict[str, Text]:
        """Its score or its time, or else how far it got. On a team, the gems that it took."""
        row = self._raced.get(id or -1)
        here = self._state.players.get(id or -1)
        if self._race.scored:
            return {"Score": _plain(row.score or 0) if row else []}
        if self._race.together:
            return {"Gems": _plain(here.took or 0) if here and row else []}
        if row and row.time_ms is not None:
            return {"Time": _plain(formatting.race_time(row.time_ms))}
        return {"Time": _faint(f"{row.progress or 0}%") if row else []}


def _plain(figure: object) -> Text:
    return [("", str(figure))]


def _faint(figure: object) -> Text:
    return [(style.FAINT, str(figure))]


def _strong(figure: object) -> Text:
    return [(style.STRONG, str(figure))]


def _gain(points: int) -> Text:
    return [(style.GOLD, f"+{points}")] if points else []
