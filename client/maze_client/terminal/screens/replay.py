"""The screen that plays a replay, by feeding a `State` what a server would have sent."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from maze_client.core.gems_out import GemOut
from maze_client.core.race_state import RaceState
from maze_client.core.ranking import ranking
from maze_client.core.state import State
from maze_client.terminal.drawing import status_lines, style
from maze_client.terminal.drawing.canvas import Canvas
from maze_client.terminal.drawing.inks import trail_of
from maze_client.terminal.drawing.looks import Looks
from maze_client.terminal.drawing.race_view import RaceView
from maze_client.terminal.drawing.trails import MOST_TRAILS, SHORT_TRAIL
from maze_client.terminal.screens.keyed import Key, KeyedScreen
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
_LONGEST_TRAIL = 3000  # tiles, of a racer that is not followed


class ReplayScreen(KeyedScreen):
    """A stored race, at any moment and any speed."""

    def __init__(
        self, replay: PlayedReplay, leave: Callable[[], object], follow: int | None = None
    ) -> None:
        super().__init__()
        self._replay = replay
        self._leave = leave
        self._state = state = State()
        course = (replay.width, replay.height, replay.start, replay.goals, replay.speed)
        state.receive(m.Welcome(VERSION, [], "", 1), 0)
        shown = m.CourseShown(1, *course, 0, replay.walls, None, replay.gems)
        shown.scored = replay.scored
        shown.starts = [m.StartRow(r.id, r.start.x, r.start.y) for r in replay.runs if r.start]
        state.receive(shown, 0)
        state.receive(m.Phase("racing", 1, 0), 0)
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

    def keys(self) -> Iterator[Key]:
        is_over = self._at_ms >= self._end_ms
        hint = "again" if is_over else "pause" if self._playing else "play"
        yield Key("space enter", "pause, play, or play again", self._play_or_pause, hint)
        yield Key("left", "go back 1 s", partial(self._seek, -1000), "back")
        yield Key("right", "go on 1 s", partial(self._seek, 1000), "on")
        yield Key("s-left", "go back 10 s", partial(self._seek, -10_000), label="Shift ←")
        yield Key("s-right", "go on 10 s", partial(self._seek, 10_000), label="Shift →")
        yield Key("home 0", "go to the start", partial(self._seek, -self._end_ms))
        yield Key("end", "go to the end", partial(self._seek, self._end_ms))
        yield Key("tab", "follow the next racer", self._follow_next, "follow")
        yield from self._speed.keys()
        yield Key("escape", "follow nobody", self._follow_nobody)
        yield Key("z", "zoom out, or back in", self._swap_zoom)
        yield Key("o", "show the shortest route", self._swap_route, "route")
        yield Key("q", "leave", self._leave, "leave")

    def _play_or_pause(self) -> None:
        self._playing = self._at_ms >= self._end_ms or not self._playing
        if self._at_ms >= self._end_ms:
            self._at_ms = 0

    def _seek(self, by_ms: int) -> None:
        self._at_ms = min(max(self._at_ms + by_ms, 0), self._end_ms)

    def _follow_next(self) -> None:
        self._followed = self._state.racer_after(self._followed, 1 if self.key == "tab" else -1)

    def _follow_nobody(self) -> None:
        self._followed = None

    def _swap_zoom(self) -> None:
        self._view.whole = not self._view.whole

    def _swap_route(self) -> None:
        self._show_route = not self._show_route

    def catch_up(self, now_ms: int) -> int | None:
        if self._moved_ms is not None:
            self._at_ms += (now_ms - self._moved_ms) * self._speed.value
        self._at_ms = min(max(self._at_ms, 0), self._end_ms)
        self._moved_ms = now_ms if self._playing and self._at_ms < self._end_ms else None
        self._report(now_ms)
        if self._state.race and self._state.race.measure_more():
            return now_ms
        return self._moved_ms and now_ms + TICK_MS

    def _report(self, now_ms: int) -> None:
        at_ms = int(self._at_ms)
        players = []
        rows = []
        held = []
        absent = []
        replay = self._replay
        race = self._state.race
        assert race
        scores = {each.id: each.score for each in replay.scores if each.at_ms <= at_ms}
        spans = (gem for gem in replay.gem_spans if gem.shown_ms <= at_ms < gem.gone_ms)
        race.gems.out = dict(enumerate(GemOut(gem.tile, gem.live_ms) for gem in spans))
        for id, timeline in self._timelines.items():
            run = timeline.run
            steps = timeline.steps_by(at_ms)
            if run.joined_ms > at_ms:
                absent.append(id)
                continue
            gone = id not in self._standings and steps == len(run.steps)
            player = m.Player(id, run.name, run.bot, False, not gone, 0)
            player.colour = run.colour
            player.minotaur = run.hunts or None
            player.score = scores.get(id, 0) if replay.scored else None
            if (row := self._standings.get(id)) and (row.time_ms or replay.ended_ms) < at_ms:
                player.place = row.place
                player.time_ms = row.time_ms
            fetched = (each.gem for each in replay.fetched if each.id == id and each.at_ms <= at_ms)
            held.append(timeline.held(steps) | gem_mask(fetched))
            player.team = run.team
            player.gems = held[-1].bit_count() if self._replay.gems else None
            players.append(player)
            y, x = divmod(timeline.tiles[steps], self._replay.width)
            rows.append(m.Row(id, x, y, steps))
        self._state.receive(m.Players(players, absent), now_ms)
        self._state.receive(m.Tick(rows, None, held), now_ms)

    def _trails(self, race: RaceState, looks: Looks) -> bytearray:
        """Of the racer that is followed, or else of all."""
        at_ms = int(self._at_ms)
        if self._followed in self._timelines and not race.scored:
            followed = self._timelines[self._followed]
            return followed.trail(followed.steps_by(at_ms))
        overlay = bytearray(len(race.maze.tiles))
        longest = SHORT_TRAIL if race.scored else _LONGEST_TRAIL
        for id, timeline in islice(self._timelines.items(), MOST_TRAILS):
            steps = timeline.steps_by(at_ms)
            trail = trail_of(looks.number(id))
            for tile in timeline.tiles[max(steps - longest, 0) : steps]:
                overlay[tile] = trail
        return overlay

    def draw_own(self, canvas: Canvas, now_ms: int) -> None:
        race = self._state.race
        assert race
        at_ms = int(self._at_ms)
        looks = Looks(self._state)
        overlay = self._trails(race, looks)
        if self._show_route:
            overlay = with_route(race, overlay)
        self._view.draw(canvas, looks, ranking(self._state), overlay, self._followed, at_ms)
        is_over = at_ms >= self._end_ms
        pace = f"×{self._speed.value}" if self._playing else "paused"
        clock = f"{self._at_ms / 1000:.1f} of {self._replay.ended_ms / 1000:.1f} s"
        facts = ["Replay", clock, "ended" if is_over else pace]
        if followed := self._timelines.get(self._followed or -1):
            moves = followed.moves[followed.steps_by(at_ms)]
            facts.append(f"{followed.run.name}: {formatting.count(moves, 'move')}")
        players = self._state.players.values()
        winners = [player.name for player in players if player.place == 1 and player.score != 0]
        headline = [(style.HEADLINE, f" {plain(formatting.who_wins(winners))} ")]
        status_lines.status_bar(canvas, facts, headline if winners or is_over else [])
