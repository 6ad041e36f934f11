"""A room on a clock that the test owns, woken only when it asks to be."""

from dataclasses import replace
from itertools import count

import msgspec

from maze_server.people.audience import Dismiss, Log, Member, Send
from maze_server.race.live_race import Backlog
from maze_server.race.record import RaceEnded, Saved, SavePlayers
from maze_server.room.kept import KeptRoom
from maze_server.room.room import Deserted, Room
from maze_server.settings.room_settings import CourseWanted
from maze_server.settings.setup import Setup
from maze_shared.mazes.course import Course, without_ends
from maze_shared.options.race_options import parse_options
from maze_shared.options.room_options import ROOM_OPTIONS, RoomOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import encode, from_server
from tests.support.mazes import course

CORRIDOR = course("######", "#S  E#", "######", seed=7)


class FakeMember(Member):
    def __init__(self, sim, host):
        super().__init__(has_key=host)
        self.heard = []
        self.dismissed = None
        self.paused = False
        self._sim = sim

    @property
    def welcome(self):
        return self.all(m.Welcome)[0]

    @property
    def id(self):
        return self.welcome.id

    @property
    def players(self):
        """The roster that its messages add up to."""
        players = {}
        for message in self.all(m.Players):
            players |= {row.id: row for row in message.changed}
            players = {id: row for id, row in players.items() if id not in message.left}
        return players

    @property
    def rows(self):
        """Where each racer in view stands, as `(x, y, seq)`."""
        rows = {}
        for tick in self.all(m.Tick):
            rows |= {row.id: (row.x, row.y, row.seq) for row in tick.racers}
            rows = {id: row for id, row in rows.items() if id not in (tick.hidden or ())}
        return rows

    def all(self, kind):
        return [message for message in self.heard if isinstance(message, kind)]

    def last(self, kind):
        return self.all(kind)[-1]

    def kinds(self):
        return [type(message) for message in self.heard]

    def of_the_race(self):
        """All that it has heard, but for news of the room and its own summaries."""
        return [
            each for each in self.heard if not isinstance(each, m.Players | m.Lobby | m.Summary)
        ]

    def wins(self):
        return [(win.winners, win.time_ms) for win in self.all(m.Win)]

    def notices(self):
        return [notice.text for notice in self.all(m.Notice)]

    def send(self, message):
        self._sim.dispatch(self._sim.room.receive(self, message, self._sim.now))

    def ready(self, ready=True):
        self.send(m.Ready(ready))

    def configure(self, **settings):
        self.send(m.Configure(settings))

    def move(self, steps, seq=1, race=None):
        self.send(m.Move(self.last(m.Phase).race if race is None else race, seq, steps))

    def drop(self, for_good=False):
        self._sim.dispatch(self._sim.room.drop(self, self._sim.now, for_good=for_good))

    def resume(self):
        return self._sim.join(token=self.welcome.token)


class SimulatedRoom:
    def __init__(
        self, course=CORRIDOR, *, min_players=1, max_players=200, code="main", solo=False, **typed
    ):
        pace = {} if typed.get("daily") else {"speed": 10}
        room_options = {name: typed.pop(name) for name in ROOM_OPTIONS if name in typed}
        self.making = False  # if so, the test says when a change's course has been made
        self.now = 1_000_000
        self.course = course  # what the room gets when it asks for the next one
        self.storing = False  # if so, the test says when a race has been stored
        self.ended = []
        self.log = []
        self.deserted = False
        self.utc_ms = 1_769_853_600_000  # 2026-01-31, at ten in the morning
        self.wanted = []  # while `making`, the options whose course the room is waiting for
        self.daily_attempts = []
        self.shortened = []  # matches that ended between races
        self.saved = Saved("replay-id")
        tokens = (f"token-{number}" for number in count())
        setup = Setup(
            code,
            parse_options(pace | {"countdown": 1} | typed),
            RoomOptions(**room_options),
            lambda: next(tokens),
            lambda: self.utc_ms,
            "key",
            "this run",
            min_players,
            max_players,
            solo,
        )
        self.room = Room(setup, course and self._course_for(setup.race), self.now)

    def restart(self):
        """Kill the server, and reopen the room from the bytes that it would have kept."""
        kept = msgspec.msgpack.decode(
            msgspec.msgpack.encode(self.room.keep(self.now)), type=KeptRoom
        )
        setup = replace(self.room.setup, run=f"the run from {self.now}")
        self.room = Room(setup, None, self.now, kept)
        self.dispatch(self.room.advance(self.now))

    def _course_for(self, options):
        if options.mode_type.has_goal:
            return self.course
        return Course.of(without_ends(self.course.maze), self.course.seed)

    @property
    def phase(self):
        return self.room.races.phase

    def join(self, name=None, *, role="racer", host=False, maker=False, **fields):
        member = FakeMember(self, host)
        self.dispatch(
            self.room.join(member, m.Hello(1, role, name, **fields), self.now, maker=maker)
        )
        return member

    def watch(self, *, host=False):
        return self.join(role="watcher", host=host)

    def race(self, count=1):
        """Seat some racers, and run to the moment when the race clock reads 0."""
        racers = [self.join() for _ in range(count)]
        for racer in racers:
            racer.ready()
        self.until("racing")
        return racers

    def wait(self, ms):
        end = self.now + ms
        while self.room.wake_ms <= end:
            self._wake()
        self.now = end

    def until(self, phase):
        """Run until the room is in this phase, and return how long that took."""
        began = self.now
        while self.phase != phase:
            assert self.now - began < 700_000, f"the room never left {self.phase}"
            self._wake()
        return self.now - began

    def _wake(self):
        self.now = max(self.now, self.room.wake_ms)
        self.dispatch(self.room.advance(self.now))
        while self.room.races.running and self.room.races.running.race.behind:
            self.dispatch(self.room.advance(self.now))
        if self.room.wake_ms <= self.now:  # a house bot may have handed in a step that is due
            self.dispatch(self.room.advance(self.now))
        assert self.room.wake_ms > self.now, "the room would keep its loop busy"

    def dispatch(self, events):
        answers = []
        for event in events:
            match event:
                case Send(to, message):
                    as_sent = from_server(encode(message))
                    for member in to:
                        member.heard.append(as_sent)
                case Dismiss(member, code, _):
                    member.dismissed = code
                case Log(text):
                    self.log.append(text)
                case CourseWanted(options) if self.making:
                    self.wanted.append(options)
                case CourseWanted(options) if self.course:
                    answers += self.room.course_made(options, self._course_for(options), self.now)
                case SavePlayers(who_raced, done) if who_raced.match_end:
                    self.match_saved = done
                    self.shortened.append(who_raced.match_end)
                case SavePlayers(who_raced):
                    self.daily_attempts.append(who_raced)
                case RaceEnded():
                    self.ended.append(event)
                    answers += [] if self.storing else self.room.race_saved(self.saved, self.now)
                case Backlog(member, full):
                    member.paused = full
                case Deserted():
                    self.deserted = True
        if answers:
            self.dispatch(answers)

    def make(self, made):
        """Answer the room's oldest request for a course."""
        self.dispatch(self.room.course_made(self.wanted.pop(0), made, self.now))

    def finish_saving(self):
        self.dispatch(self.room.race_saved(Saved(), self.now))
