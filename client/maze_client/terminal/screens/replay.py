"""The screen that plays a replay, by feeding a `State` what a server would have sent."""

from collections.abc import Callable

from maze_client.core.gems_out import GemOut
from maze_client.core.ranking import ranking
from maze_client.core.state import State
from maze_client.terminal.drawing import status_lines, style
from maze_client.terminal.drawing.canvas import Canvas
from maze_client.terminal.drawing.race_view import RaceView
from maze_client.terminal.screens.results import with_route
from maze_client.terminal.screens.speed import Speed
from maze_shared import formatting
from maze_shared.names import plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.courses import gem_mask
from maze_shared.protocol.limits import TICK_MS, VERSION
from maze_shared.replays.playback import PlayedReplay
from maze_shared.replays.timeline import Timeline

_SPEEDS = (0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32)
_SEEK_MS = {"left": -1000, "right": 1000, "s-left": -10_000, "s-right": 10_000}


class ReplayScreen:
    def __init__(
        self, replay: PlayedReplay, leave: Callable[[], object], follow: int | None = None
    ) -> None:
        self._replay, self._leave = replay, leave
        self._state = state = State()
        course = (replay.width, replay.height, replay.start, replay.goals, replay.speed)
        state.receive(m.Welcome(VERSION, [], "", 1), 0)
        shown = m.CourseShown(1, *course, 0, replay.walls, None, replay.gems)
        shown.scored = replay.scored
        shown.starts = [m.StartRow(r.id, r.start.x, r.start.y) for r in replay.runs if r.start]
        state.receive(shown, 0)
        self._view = RaceView(state)
        self._followed = follow
        maze = replay.maze()
        self._timelines = {run.id: Timeline(run, maze, replay.speed) for run in replay.runs}
        self._standings = {row.id: row for row in replay.standings}
        self._end_ms = replay.ended_ms + 1  # a place is given the millisecond after its finish
        self._at_ms = 0.0
        self._moved_ms: int | None = None  # when `_at_ms` was last right. None is paused
        self._playing = True
        self._speed = Speed(_SPEEDS, 1)
        self._show_route = False

    def press(self, key: str, now_ms: int) -> None:
        self._speed.press(key)
        match key.lower():
            case "q":
                self._leave()
            case "space" | "enter" if self._at_ms >= self._end_ms:
                self._at_ms, self._playing = 0, True
            case "space" | "enter":
                self._playing = not self._playing
            case "home" | "0":
                self._at_ms = 0
            case "end":
                self._at_ms = self._end_ms
            case "tab" | "s-tab":
                self._followed = self._state.racer_after(self._followed, 1 if key == "tab" else -1)
            case "escape":
                self._followed = None
            case "z":
                self._view.whole = not self._view.whole
            case "o":
                self._show_route = not self._show_route
            case _:
                self._at_ms += _SEEK_MS.get(key, 0)

    def advance(self, now_ms: int) -> int | None:
        if self._moved_ms is not None:
            self._at_ms += (now_ms - self._moved_ms) * self._speed.value
        self._at_ms = min(max(self._at_ms, 0), self._end_ms)
        self._moved_ms = now_ms if self._playing and self._at_ms < self._end_ms else None
        self._report(now_ms)
        if self._state.race and self._state.race.measure_more():
            return now_ms
        return self._moved_ms and now_ms + TICK_MS

    def _report(self, now_ms: int) -> None:
        at_ms, players, rows, held, absent = int(self._at_ms), [], [], [], []
        replay, race = self._replay, self._state.race
        assert race
        scores = {each.id: each.score for each in replay.scores if each.at_ms <= at_ms}
        spans = (gem for gem in replay.gem_spans if gem.shown_ms <= at_ms < gem.gone_ms)
        race.gems.out = dict(enumerate(GemOut(gem.tile, gem.live_ms) for gem in spans))
        for id, timeline in self._timelines.items():
            run, steps = timeline.run, timeline.steps_by(at_ms)
            if run.joined_ms > at_ms:
                absent.append(id)
                continue
            gone = id not in self._standings and steps == len(run.steps)
            player = m.Player(id, run.name, run.bot, False, not gone, 0)
            player.colour, player.minotaur = run.colour, run.hunts or None
            player.score = scores.get(id, 0) if replay.scored else None
            if (row := self._standings.get(id)) and (row.time_ms or replay.ended_ms) < at_ms:
                player.place, player.time_ms = row.place, row.time_ms
            fetched = (each.gem for each in replay.fetched if each.id == id and each.at_ms <= at_ms)
            held.append(timeline.held(steps) | gem_mask(fetched))
            player.team = run.team
            player.gems = held[-1].bit_count() if self._replay.gems else None
            players.append(player)
            y, x = divmod(timeline.tiles[steps], self._replay.width)
            rows.append(m.Row(id, x, y, steps))
        self._state.receive(m.Players(players, absent), now_ms)
        self._state.receive(m.Tick(rows, None, held), now_ms)

    def draw(self, canvas: Canvas, now_ms: int) -> None:
        race = self._state.race
        assert race
        followed = self._timelines.get(self._followed or -1)
        steps = followed.steps_by(int(self._at_ms)) if followed else 0
        trail = followed.trail(steps) if followed else None
        overlay = with_route(race, trail) if self._show_route else trail
        self._view.draw(canvas, ranking(self._state), overlay, self._followed, int(self._at_ms))
        over = self._at_ms >= self._end_ms
        facts = [
            "Replay",
            f"{self._at_ms / 1000:.1f} of {self._replay.ended_ms / 1000:.1f} s",
            "ended" if over else f"×{self._speed.value}" if self._playing else "paused",
        ]
        if followed:
            facts.append(f"{followed.run.name}: {formatting.count(followed.moves[steps], 'move')}")
        winners = [
            player.name
            for player in self._state.players.values()
            if player.place == 1 and player.score != 0
        ]
        headline = (
            [(style.HEADLINE, f" {plain(formatting.who_wins(winners))} ")]
            if winners or over
            else []
        )
        status_lines.status_bar(canvas, facts, headline)
        hints = [("Space", "again" if over else "pause"), ("← →", "seek"), ("+ -", "speed")]
        hints += ("Tab", "follow"), *([("z", "zoom")] if followed else [])
        hints += ("o", "route"), ("q", "leave")
        status_lines.key_hints(canvas, hints)
