"""What a client knows. It takes messages and times, and returns the messages to send.

Nothing from a server is trusted: text is cleaned and numbers are checked as they come in.
"""

from collections import deque
from typing import cast

from maze_client.prediction import Prediction
from maze_client.survey import Survey
from maze_shared.mazes.grid import FLOOR, NOWHERE, WALL, Maze
from maze_shared.names import clean_name, plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.courses import chart
from maze_shared.protocol.limits import MAX_PLAYERS, VERSION


class Track:
    """One race: its maze as far as it is known, and who stands where."""

    def __init__(self, course: m.Course, maze: Maze) -> None:
        self.number = course.race
        self.maze = maze
        self.speed = course.speed
        self.fog = course.fog if course.walls is None or course.known is not None else 0
        self.survey = None if self.fog else Survey(maze)
        self.tiles: dict[int, int] = {}  # of the racers in sight, by id
        self.me: Prediction | None = None
        self.zero_ms: int | None = None  # the local time at which the race clock read 0
        self.ends_ms: int | None = None
        self.win: m.Win | None = None
        self.winners: list[str] = []
        self.results: m.Results | None = None

    @property
    def trail(self) -> bytearray | None:
        """A flag for each tile of this racer's trail."""
        return self.me.racer.trodden if self.me else None

    def survey_more(self) -> bool:
        """Do a little of the survey, and return whether any is left."""
        if self.survey and not self.survey.done:
            self.survey.advance()
        return bool(self.survey and not self.survey.done)

    def lift_fog(self, maze: Maze) -> None:
        if (maze.width, maze.height) != (self.maze.width, self.maze.height):
            raise ProtocolError("the maze changes its size within a race")
        self._chart[:] = maze.tiles
        self.fog = 0
        self.survey = Survey(self.maze)

    def reveal(self, reveal: m.Reveal) -> None:
        for kind, tiles in ((FLOOR, reveal.floor), (WALL, reveal.wall)):
            if max(tiles, default=0) >= len(self._chart):
                raise ProtocolError("it reveals a tile outside the maze")
            for tile in tiles:
                self._chart[tile] = kind

    @property
    def _chart(self) -> bytearray:
        return cast(bytearray, self.maze.tiles)


class State:
    def __init__(self) -> None:
        self.welcome: m.Welcome | None = None
        self.id: int | None = None  # None for a watcher
        self.phase = ""  # until the server has sent all of the present state
        self.players: dict[int, m.Player] = {}
        self.track: Track | None = None
        self.previous: Track | None = None  # the race before this one
        self.min_players = 1
        self.starts_ms: int | None = None  # the local time at which the lobby stops waiting
        self.notice: tuple[str, int] | None = None  # a sentence, and when it came
        self.round_trips: deque[int] = deque(maxlen=5)
        self._departed: dict[int, str] = {}
        self._interrupted: Track | None = None

    @property
    def racing(self) -> bool:
        """Whether a race is on, or about to be."""
        return self.phase in ("countdown", "racing") and self.track is not None

    @property
    def me(self) -> Prediction | None:
        """This racer, while its steps can count."""
        return self.track.me if self.track and self.racing and not self.track.results else None

    def clock_ms(self, now_ms: int) -> int:
        """What the race clock will read when a step sent now arrives, so that ping costs none."""
        if not self.track or self.track.zero_ms is None:
            return 0
        return now_ms - self.track.zero_ms + min(self.round_trips, default=0)

    def step(self, steps: str, now_ms: int) -> m.Move:
        """Take steps at once, and return the message that asks the server for them."""
        assert self.track and self.track.me
        me = self.track.me
        seq = me.seq + len(me.pending) + 1
        for step in steps:
            me.take(step, self.clock_ms(now_ms))
        return m.Move(self.track.number, seq, steps)

    def receive(self, message: m.Message, now_ms: int) -> list[m.Message]:
        match message:
            case m.Error():
                self.notice = plain(message.message, 200) or plain(message.code, 40), now_ms
            case m.Welcome():
                self._start_afresh(message)
            case _ if not self.welcome:
                raise ProtocolError("it does not begin with `welcome`")
            case m.Players():
                self._seat(message)
            case m.Lobby(min_players, starts_in_ms):
                self.min_players = min_players
                self.starts_ms = None if starts_in_ms is None else now_ms + starts_in_ms
            case m.Course():
                self._lay_out(message)
            case m.Phase():
                return self._enter_phase(message, now_ms)
            case _ if self.track:
                self._follow(self.track, message)
        return []

    def _start_afresh(self, welcome: m.Welcome) -> None:
        if welcome.protocol != VERSION:
            raise ProtocolError(f"it speaks protocol {welcome.protocol}, not {VERSION}")
        same_seat = self.welcome and self.welcome.token == welcome.token
        self._interrupted = (self._interrupted or self.track) if same_seat else None
        welcome.room = plain(welcome.room, 32)
        welcome.name = welcome.name and clean_name(welcome.name)
        welcome.host_key = welcome.host_key and plain(welcome.host_key, 64)
        self.welcome, self.id = welcome, welcome.id
        self.phase, self.players, self.track, self.starts_ms = "", {}, None, None

    def _seat(self, players: m.Players) -> None:
        for player in players.changed:
            known = self.players.get(player.id)
            if not known or known.name != player.name:
                player.name = clean_name(player.name)
            self.players[player.id] = player
        for id in players.left:
            if (gone := self.players.pop(id, None)) and gone.place == 1:
                self._departed[id] = gone.name
            if self.track:
                self.track.tiles.pop(id, None)
        if len(self.players) + len(self._departed) > 2 * MAX_PLAYERS:
            raise ProtocolError("it lists more racers than a room can hold")

    def _lay_out(self, course: m.Course) -> None:
        assert self.welcome
        size = course.width, course.height
        maze = chart(*size, course.start, course.goals, course.walls, course.known)
        if self.track and self.track.number == course.race:
            if course.walls is not None and course.known is None:
                self.track.lift_fog(maze)
            return
        self.previous = self.track
        self._departed.clear()
        self.track = Track(course, maze)
        if self.id is not None:
            resumed = self.welcome.race == course.race
            seq, trail = (self.welcome.seq, self.welcome.trail) if resumed else (0, "")
            self.track.me = Prediction(maze, course.speed, seq or 0, trail or "")

    def _enter_phase(self, phase: m.Phase, now_ms: int) -> list[m.Message]:
        self.phase = phase.phase or "lobby"
        track, interrupted, self._interrupted = self.track, self._interrupted, None
        if not track or not self.racing or track.number != phase.race:
            return []
        # The message that was least delayed gives the earliest zero, which is the truest.
        zero_ms = now_ms - phase.clock_ms
        track.zero_ms = zero_ms if track.zero_ms is None else min(track.zero_ms, zero_ms)
        track.ends_ms, self.starts_ms = phase.ends_ms, None
        if interrupted and interrupted.number == track.number and interrupted.me and self.me:
            # The server has forgotten the steps that it had not applied: send them again.
            applied = self.me.seq - interrupted.me.seq
            lost = "".join(interrupted.me.pending)[applied:]
            if lost and applied >= 0 and self.me.can_step:
                return [self.step(lost, now_ms)]
        return []

    def _follow(self, track: Track, message: m.Message) -> None:
        match message:
            case m.Tick():
                self._tick(track, message)
            case m.Reveal() if track.fog:
                track.reveal(message)
            case m.Refused(track.number, seq, reason) if track.me:
                if reason == "not_racing":
                    track.me.settle()
                else:
                    track.me.refuse(seq)
            case m.Win(track.number, winners):
                track.win = message
                track.winners = [self._name(id) for id in winners]
            case m.Results(track.number, standings):
                for standing in standings:
                    standing.name = clean_name(standing.name)
                if message.best:
                    message.best.name = clean_name(message.best.name)
                message.replay = message.replay and plain(message.replay, 64)
                track.results = message
                track.winners = [row.name for row in standings if row.place == 1]
                if track.me:
                    track.me.settle()

    def _tick(self, track: Track, tick: m.Tick) -> None:
        for row in tick.racers:
            if (tile := track.maze.tile_at(row.x, row.y)) == NOWHERE:
                raise ProtocolError("it puts a racer outside the maze")
            if row.id in self.players:
                track.tiles[row.id] = tile
            if row.id == self.id and track.me:
                track.me.confirm(row.seq, tile)
        for id in tick.hidden or ():
            track.tiles.pop(id, None)

    def _name(self, id: int) -> str:
        return self.players[id].name if id in self.players else self._departed.get(id, "A racer")
