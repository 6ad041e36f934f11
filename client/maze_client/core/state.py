"""What a client knows. It takes messages and times, and returns the messages to send.

Nothing from a server is trusted: text is cleaned and numbers are checked as they come in.
"""

import re
from collections import deque
from typing import assert_never

from msgspec import structs

from maze_client.core.gems_out import GemOut
from maze_client.core.prediction import Prediction
from maze_client.core.race_state import RaceState
from maze_shared.mazes.grid import NOWHERE
from maze_shared.names import clean_name, clean_text, plain
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError
from maze_shared.protocol.courses import gem_mask, known_maze
from maze_shared.protocol.limits import MAX_PLAYERS, MAX_SAID_CHARACTERS, VERSION
from maze_shared.protocol.looks import REACTIONS

NOTICE_MS = 5000
_MS_A_LETTER = 80


def _clean_table(match: m.MatchTable | None) -> None:
    for score in match.table if match else ():
        score.name = clean_name(score.name)
        if score.award:
            score.award = m.Award(plain(score.award.title, 40), plain(score.award.text, 80))


def _clean_teams(teams: list[m.TeamScore] | None) -> None:
    for team in teams or ():
        team.name = clean_name(team.name)


def _clean_words(words: m.Words) -> m.Words:
    return m.Words(*map(plain, structs.astuple(words)))


def _clean_round(round: m.Round) -> m.Round:
    return m.Round(plain(round.name, 40), plain(round.text))


class State:
    """The room as one client knows it."""

    def __init__(self) -> None:
        self.welcome: m.Welcome | None = None
        self.id: int | None = None  # None for a watcher
        self.phase = ""  # until the server has sent all of the present state
        self.players: dict[int, m.Player] = {}
        self.watchers: dict[int, str] = {}  # their names by id, which only a host is told
        self.race: RaceState | None = None
        self.previous: RaceState | None = None  # the race before this one
        self.lobby = m.Lobby(1)
        self.chat: deque[m.Said] = deque(maxlen=50)
        self.reactions: deque[tuple[m.Reaction, int]] = deque(maxlen=30)  # with when each came
        self.starts_ms: int | None = None  # the local time at which the lobby stops waiting
        self.notice: tuple[str, int] | None = None  # a sentence, and until when it shows
        self.round_trips: deque[int] = deque(maxlen=5)
        self._interrupted: RaceState | None = None

    @property
    def racing(self) -> bool:
        """Whether a race is on, or about to be."""
        return self.phase in ("countdown", "racing") and self.race is not None

    @property
    def me(self) -> Prediction | None:
        """This racer, while its steps can count."""
        return self.race.me if self.race and self.racing and not self.race.results else None

    @property
    def own(self) -> m.Player | None:
        """This racer's row in the list of players."""
        return self.players.get(self.id or -1)

    @property
    def first_seat(self) -> m.Player | None:
        """If this is its player's second seat, the first, which it can take over."""
        twin = self.own and self.own.twin
        return self.players.get(twin) if twin and twin != self.id else None

    @property
    def is_host(self) -> bool:
        return bool((self.welcome and self.welcome.host) or (self.own and self.own.host))

    @property
    def has_all_powers(self) -> bool:
        """A party's host who has no key can only start races and assist others."""
        return self.is_host and not (self.own and self.own.limited)

    @property
    def is_choosing(self) -> bool:
        """Whether this racer is the one to pick among the lobby's choices."""
        return self.id is not None and self.lobby.chooser == self.id and not self.racing

    @property
    def hunter(self) -> m.Player | None:
        if not self.race:
            return None
        return next((player for player in self.players.values() if player.minotaur), None)

    def is_teammate(self, id: int) -> bool:
        """Of this racer, in a room with teams."""
        other = self.players.get(id)
        return bool(self.own and other and other.team is not None and other.team == self.own.team)

    def racer_after(self, id: int | None, step: int) -> int | None:
        """The next of the others here, or with a step of -1 the one before. None ends the list."""
        ids = [None, *(other for other in sorted(self.players) if other != self.id), *self.watchers]
        return ids[(ids.index(id) + step) % len(ids)] if id in ids else None

    def notify(self, text: str, now_ms: int) -> None:
        """Show a sentence for as long as it takes to read."""
        self.notice = text, now_ms + max(NOTICE_MS, _MS_A_LETTER * len(text))

    def clock_ms(self, now_ms: int) -> int:
        """What the race clock will read when a step sent now arrives, so that ping costs none."""
        if not self.race or self.race.zero_ms is None:
            return 0
        return now_ms - self.race.zero_ms + min(self.round_trips, default=0)

    def step(self, steps: str, now_ms: int) -> m.Move:
        """Take steps at once, and return the message that asks the server for them."""
        assert self.race and self.race.me
        me = self.race.me
        seq = me.seq + len(me.pending) + 1
        for step in steps:
            self._reach_gem(self.clock_ms(now_ms))
            me.take(step, self.clock_ms(now_ms))
        return m.Move(self.race.number, seq, steps)

    def gems_shown(self, clock_ms: int) -> list[GemOut]:
        """The shared gems that are out, and that this racer has not just reached."""
        self._reach_gem(clock_ms)
        return self.race.gems.shown(clock_ms) if self.race else []

    def _reach_gem(self, clock_ms: int) -> None:
        race = self.race
        if race and race.gems.out and race.me and self.own and not self.own.minotaur:
            race.gems.reach(race.me.racer.tile, clock_ms)

    def receive(self, message: m.FromServer, now_ms: int) -> list[m.Message]:
        if not (self.welcome or isinstance(message, m.Welcome | m.Error)):
            raise ProtocolError("it does not begin with `welcome`")
        match message:
            case m.Error():
                self.notify(plain(message.message, 200) or plain(message.code, 40), now_ms)
            case m.Notice(text):
                self.notify(plain(text, 300), now_ms)
            case m.Welcome():
                self._reset(message)
            case m.Players():
                self._seat(message)
            case m.Watchers(watchers):
                self.watchers = {each.id: clean_name(each.name) for each in watchers}
            case m.Lobby():
                self._set_lobby(message, now_ms)
            case m.Said(name, text, id):
                line = clean_text(text, MAX_SAID_CHARACTERS)
                self.chat.append(m.Said(clean_name(name), line, id))
            case m.Reaction(n):
                if n < len(REACTIONS):
                    self.reactions.append((message, now_ms))
            case m.CourseShown():
                self._set_course(message)
            case m.Phase():
                return self._enter_phase(message, now_ms)
            case m.Tick() | m.Reveal() | m.Refused() | m.Win() | m.Summary() | m.Results():
                if self.race:
                    self._follow(self.race, message, now_ms)
            case m.Gems() | m.Caught() | m.Hint() | m.Progress():
                if self.race:
                    self._follow_mode(self.race, message)
            case m.Configured() | m.Pong():
                pass  # they answer a request, and change nothing
            case _:
                assert_never(message)
        return []

    def _reset(self, welcome: m.Welcome) -> None:
        if welcome.protocol != VERSION:
            raise ProtocolError(f"it speaks protocol {welcome.protocol}, not {VERSION}")
        same_seat = self.welcome and self.welcome.token == welcome.token
        self._interrupted = (self._interrupted or self.race) if same_seat else None
        welcome.room = plain(welcome.room, 32)
        if welcome.link and not re.fullmatch(r"https?://[!-~]{1,200}", welcome.link):
            welcome.link = None
        welcome.name = welcome.name and clean_name(welcome.name)
        welcome.host_key = welcome.host_key and plain(welcome.host_key, 64)
        self.welcome = welcome
        self.id = welcome.id
        self.phase = ""
        self.players = {}
        self.race = None
        self.starts_ms = None
        self.watchers = {}

    def _set_lobby(self, lobby: m.Lobby, now_ms: int) -> None:
        for name, value in lobby.settings.items():
            lobby.settings[name] = plain(value, 1200) if isinstance(value, str) else value
        lobby.next = plain(lobby.next)
        lobby.waiting = plain(lobby.waiting)
        lobby.note = plain(lobby.note)
        lobby.ask = plain(lobby.ask)
        lobby.round = lobby.round and _clean_round(lobby.round)
        lobby.choices = lobby.choices and list(map(_clean_round, lobby.choices[:9]))
        _clean_table(lobby.match)
        _clean_teams(lobby.teams)
        self.lobby = lobby
        results = self.race.results if self.race else None
        if results and results.match and results.match.race < results.match.of:
            started_over = not lobby.match or lobby.match.race <= results.match.race
            if started_over:
                results.match = None
                results.teams = None
        wait_ms = lobby.starts_in_ms if lobby.choose_in_ms is None else lobby.choose_in_ms
        self.starts_ms = None if wait_ms is None else now_ms + wait_ms

    def shares_device(self, id: int) -> bool:
        """Whether another seat is that racer's player's too, and not this client's."""
        firsts = {each.id: each.twin or each.id for each in self.players.values()}
        seats = [other for other, first in firsts.items() if first == firsts.get(id)]
        return len(seats) > 1 and self.id not in seats

    def _seat(self, players: m.Players) -> None:
        for player in players.changed:
            known = self.players.get(player.id)
            if not known or known.name != player.name:
                player.name = clean_name(player.name)
            player.out = player.out and plain(player.out, 120)
            self.players[player.id] = player
        for id in players.left:
            self.players.pop(id, None)
            if self.race:
                self.race.tiles.pop(id, None)
        if self.own in players.changed:
            self._stop_if_finished()
        if len(self.players) > 2 * MAX_PLAYERS:
            raise ProtocolError("it lists more racers than a room can hold")

    def _stop_if_finished(self) -> None:
        if (
            self.me
            and self.own
            and self.own.time_ms is not None
            and self.race
            and self.race.together
        ):
            self.me.stop()

    def _set_course(self, course: m.CourseShown) -> None:
        assert self.welcome
        size = course.width, course.height
        maze = known_maze(
            *size, course.start, course.goals, course.walls, course.known, course.gems
        )
        if self.race and self.race.number == course.race:
            if course.walls is not None and course.known is None:
                self.race.lift_fog(course, maze)
            return
        course.round = course.round and _clean_round(course.round)
        course.words = course.words and _clean_words(course.words)
        self.previous = self.race
        self.race = RaceState(course, maze)
        if self.id is not None:
            resumed = self.welcome.race == course.race
            seq = self.welcome.seq if resumed else 0
            trail = self.welcome.trail if resumed else ""
            held = gem_mask(course.held) | gem_mask(self.welcome.gems if resumed else None)
            self.race.me = Prediction(maze, course.speed, seq or 0, trail or "", held)

    def _enter_phase(self, phase: m.Phase, now_ms: int) -> list[m.Message]:
        self.phase = phase.phase or "lobby"
        race = self.race
        interrupted = self._interrupted
        self._interrupted = None
        if not race or not self.racing or race.number != phase.race:
            return []
        # The message that was least delayed gives the earliest zero, which is the truest.
        zero_ms = now_ms - phase.clock_ms
        race.zero_ms = zero_ms if race.zero_ms is None else min(race.zero_ms, zero_ms)
        race.ends_ms = phase.ends_ms
        race.unless_moved = bool(phase.unless_moved)
        self.starts_ms = None
        if self.welcome and self.welcome.race == race.number:  # or its row is the last race's
            self._stop_if_finished()
        if interrupted and interrupted.number == race.number and interrupted.me and self.me:
            # The server has forgotten the steps that it had not applied: send them again.
            applied = self.me.seq - interrupted.me.seq
            lost = "".join(interrupted.me.pending)[applied:]
            if lost and applied >= 0 and self.me.can_step:
                return [self.step(lost, now_ms)]
        return []

    def _follow_mode(self, race: RaceState, message: m.Message) -> None:
        match message:
            case m.Gems() if race.together:
                race.takers |= {
                    row.gem: row for row in message.taken if row.gem < len(race.maze.gems)
                }
                if race.me:
                    race.me.gain(gem_mask(race.takers))
            case m.Gems():
                race.gems.hear(message)
            case m.Caught(id) if id in self.players:
                message.text = plain(message.text, 80)
                race.gems.catches[id] = message
            case m.Hint():
                message.tiles = [tile for tile in message.tiles if tile < len(race.maze.tiles)]
                race.hint = message
            case m.Progress(rows):
                race.tenths = {row.id: row.tenths for row in rows}

    def _follow(self, race: RaceState, message: m.Message, now_ms: int) -> None:
        match message:
            case m.Tick():
                self._tick(race, message, self.clock_ms(now_ms))
            case m.Reveal() if race.fog:
                race.reveal(message)
            case m.Refused(race.number, seq, reason) if race.me:
                if reason == "not_racing":
                    race.me.settle()
                else:
                    race.me.refuse(seq)
            case m.Win(race.number):
                message.text = plain(message.text, 80)
                race.win = message
            case m.Summary(race.number, lines, share, text):
                race.summary = m.Summary(
                    race.number, list(map(plain, lines)), share and plain(share), plain(text, 80)
                )
            case m.Results(race.number, standings):
                for standing in standings:
                    standing.name = clean_name(standing.name)
                _clean_table(message.match)
                _clean_teams(message.teams)
                for run in filter(None, (message.best, message.ghost)):
                    run.name = clean_name(run.name)
                message.daily = message.daily and plain(message.daily, 10)
                message.replay = message.replay and plain(message.replay, 64)
                message.text = plain(message.text, 80)
                race.results = message
                race.results_ms = race.results_ms or now_ms
                if race.me:
                    race.me.settle()

    def _tick(self, race: RaceState, tick: m.Tick, clock_ms: int) -> None:
        for row in tick.racers:
            if (tile := race.maze.tile_at(row.x, row.y)) == NOWHERE:
                raise ProtocolError("it puts a racer outside the maze")
            if row.id in self.players:
                race.tiles[row.id] = tile
                race.moved_ms[row.id] = max(clock_ms, 0)
            if row.id == self.id and race.me:
                race.me.confirm(row.seq, tile)
        for row, held in zip(tick.racers, tick.held or (), strict=False):
            if row.id in self.players:
                race.held[row.id] = held
        for id in tick.hidden or ():
            race.tiles.pop(id, None)
