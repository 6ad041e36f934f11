"""A room on a clock that the test owns, woken only when it asks to be."""

from itertools import count

from maze_server.game.events import (
    Backlog,
    ChangeWanted,
    CourseWanted,
    Deserted,
    Dismiss,
    Log,
    Member,
    RaceEnded,
    Saved,
    Send,
)
from maze_server.game.room import Room
from maze_shared.options.race_options import parse_options
from maze_shared.options.room_options import ROOM_SETTINGS, RoomOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import encode, from_server
from tests.support.mazes import course

CORRIDOR = course("######", "#S  E#", "######", seed=7)


class FakeMember(Member):
    def __init__(self, sim, host):
        super().__init__(host=host)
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
        room_options = {name: typed.pop(name) for name in ROOM_SETTINGS if name in typed}
        self.making = False  # if so, the test says when a change's course has been made
        self.now = 1_000_000
        self.course = course  # what the room gets when it asks for the next one
        self.storing = False  # if so, the test says when a race has been stored
        self.ended = []
        self.log = []
        self.deserted = False
        self.today = "2026-01-31"
        tokens = (f"token-{number}" for number in count())
        self.room = Room(
            code,
            parse_options(pace | {"countdown": 1} | typed),
            course,
            self.now,
            new_token=lambda: next(tokens),
            min_players=min_players,
            max_players=max_players,
            room_options=RoomOptions(**room_options),
            solo=solo,
            today=lambda: self.today,
        )

    @property
    def phase(self):
        return self.room.phase

    def join(self, name=None, *, role="racer", host=False, **fields):
        member = FakeMember(self, host)
        self.dispatch(self.room.join(member, m.Hello(1, role, name, **fields), self.now))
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
        while self.room.phases.live and self.room.phases.live.race.behind:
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
                case CourseWanted(options) if self.course:
                    answers += self.room.offer(self.course, options)
                case ChangeWanted(options) if not self.making:
                    answers += self.room.change_tried((self.course, options), self.now)
                case RaceEnded():
                    self.ended.append(event)
                    answers += (
                        [] if self.storing else self.room.recorded(self.now, Saved("replay-id"))
                    )
                case Backlog(member, full):
                    member.paused = full
                case Deserted():
                    self.deserted = True
        if answers:
            self.dispatch(answers)
