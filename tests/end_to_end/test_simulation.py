"""A room and real client states on a virtual clock, over links that delay and drop."""

from collections import Counter, deque
from itertools import accumulate, count

import msgspec
import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from maze_client.cli import CAN
from maze_client.core.state import State
from maze_client.core.steering import Steering
from maze_server.game.events import (
    ChangeWanted,
    CourseWanted,
    Dismiss,
    Member,
    RaceEnded,
    Saved,
    Send,
)
from maze_server.game.room import Room
from maze_server.net.framing import JSON, MSGPACK
from maze_shared.mazes.grid import FLOOR, UNSEEN
from maze_shared.options.race_options import parse_options
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import from_server
from maze_shared.records.details import Rating
from maze_shared.rules.pace import Pace
from maze_shared.rules.race import Race
from maze_shared.rules.step import Racer
from tests.support.mazes import course
from tests.support.programs import skip_if_compiled

COURSE = course("#######", "#S    #", "# # # #", "#    E#", "#######")
WITH_GEMS = course("#######", "#S $  #", "# # #$#", "#    E#", "#######")
SOMEONE = st.integers(0, 2)
RUNS = settings(max_examples=80, stateful_step_count=30)


class Client:
    def __init__(self, delay_ms, format, secret):
        self.format, self.secret = format, secret
        self.state = State()
        self.steering = Steering(self.state)
        self.delay_ms = delay_ms
        self.member = None
        self.up, self.down = deque(), deque()
        self.wins = Counter()

    @property
    def online(self):
        return self.member and self.greeted


def course_for(options):
    return WITH_GEMS if options.gems else COURSE


def heard(format, data):
    if format is MSGPACK:
        return from_server(data)
    kinds = {kind.__name__.lower(): kind for kind in m.FROM_SERVER}
    return msgspec.json.decode(data, type=kinds[msgspec.json.decode(data)["type"]])


class Simulation(RuleBasedStateMachine):
    @initialize(
        fog=st.sampled_from([0, 1]),
        gems=st.sampled_from([0, 2]),
        match=st.sampled_from([0, 2]),
        delays=st.tuples(*[st.integers(0, 300)] * 3),
    )
    def open_the_room(self, fog, gems, match, delays):
        typed = {
            "speed": 7,
            "fog": fog,
            "gems": gems,
            "countdown": 0.2,
            "grace": 2,
            "time_limit": 30,
        }
        options = parse_options(typed)
        self.now_ms = 0
        self.room = Room(
            "main",
            options,
            course_for(options),
            0,
            new_token=map(str, count()).__next__,
            room_options=RoomOptions(match=match),
        )
        formats = MSGPACK, JSON, MSGPACK
        self.clients = list(map(Client, delays, formats, ("a" * 22, "b" * 22, None)))
        self.ratings, self.match_races = {}, Counter()
        for who in range(3):
            self.connect(who)
        self.wait(700)
        self.everyone_is_ready()
        self.wait(700)

    @rule(who=SOMEONE)
    def connect(self, who):
        """Also while the old link is open, as far as the server knows."""
        client = self.clients[who]
        if client.member and not client.state.welcome:
            return
        client.member, client.greeted = Member(host=who == 0), False
        client.up.clear()
        client.down.clear()
        client.wins.clear()
        token = client.state.welcome and client.state.welcome.token
        self.send(client, m.Hello(1, "racer", token=token, can=CAN, secret=client.secret))

    @rule(name=st.sampled_from(["fog", "gems", "match"]), value=st.sampled_from([0, 2]))
    def change_a_setting(self, name, value):
        if self.clients[0].online:
            self.send(self.clients[0], m.Configure({name: value}))

    @rule(who=SOMEONE)
    def cut(self, who):
        client = self.clients[who]
        if member := client.member:
            client.member = None
            client.up.clear()
            client.down.clear()
            self.dispatch(self.room.drop(member, self.now_ms, for_good=False))

    @rule()
    def everyone_is_ready(self):
        for client in self.clients:
            if client.online:
                self.send(client, m.Ready(True))

    @rule(
        who=SOMEONE,
        keys=st.text("NESWU", min_size=1, max_size=6) | st.sampled_from(["EEEESS", "SSEEEE"]),
        run=st.booleans(),
    )
    def type(self, who, keys, run):
        for key in keys:
            self.clients[who].steering.press(key, self.now_ms, run=run and key != "U")
        self.wait(200)

    @rule(who=SOMEONE, steps=st.text("NESWU", min_size=1, max_size=8))
    def step_whatever_the_walls_and_the_pace(self, who, steps):
        client = self.clients[who]
        if client.online and client.state.me:
            self.send(client, client.state.step(steps, self.now_ms))

    @rule(ms=st.sampled_from([10, 100, 400, 1500]))
    def wait(self, ms):
        for _ in range(ms // 10):
            self.now_ms += 10
            for client in self.clients:
                self.deliver(client)
            if self.now_ms >= self.room.wake_ms:
                self.dispatch(self.room.advance(self.now_ms))

    def send(self, client, message):
        client.up.append((self.now_ms + client.delay_ms, client.format.encode(message)))

    def deliver(self, client):
        while client.up and client.up[0][0] <= self.now_ms:
            message = client.format.decode(client.up.popleft()[1])
            enter = self.room.join if isinstance(message, m.Hello) else self.room.receive
            self.dispatch(enter(client.member, message, self.now_ms))
        while client.down and client.down[0][0] <= self.now_ms:
            message = heard(client.format, client.down.popleft()[1])
            client.greeted |= isinstance(message, m.Phase)
            client.wins.update([message.race] if isinstance(message, m.Win) else [])
            for answer in client.state.receive(message, self.now_ms):
                self.send(client, answer)
        for move in client.steering.advance(self.now_ms) if client.online else ():
            self.send(client, move)

    def dispatch(self, events):
        for event in events:
            if isinstance(event, Send):
                for client in self.clients:
                    if client.member in event.to:
                        client.down.append(
                            (self.now_ms + client.delay_ms, client.format.encode(event.message))
                        )
            elif isinstance(event, Dismiss):
                assert event.code == "replaced"
                assert event.member not in [client.member for client in self.clients]
        for event in events:
            if isinstance(event, CourseWanted):
                self.dispatch(self.room.offer(course_for(event.options), event.options))
            elif isinstance(event, ChangeWanted):
                made = course_for(event.options), event.options
                self.dispatch(self.room.change_tried(made, self.now_ms))
            elif isinstance(event, RaceEnded):
                self.dispatch(self.room.recorded(self.now_ms, self.store(event)))

    def store(self, ended):
        if match := ended.match:
            self.match_races[match[0]] += 1
            assert match[1] == self.match_races[match[0]] <= match[2], "miscounted"
        rated = [each.player for each in ended.attendance.players if each.rated]
        assert len(rated) == len(set(rated)), "rated twice"
        ratings = {player: Rating(self.now_ms, True) for player in rated}
        self.ratings |= ratings
        return Saved(ratings=ratings)

    def entries(self):
        return [seat.entry for seat in self.room.seats if seat.entry]

    @invariant()
    def nobody_stands_in_a_wall(self):
        for entry in self.entries():
            assert COURSE.maze.tiles[entry.racer.tile] == FLOOR, "in a wall"

    @invariant()
    def nobody_beats_the_pace(self):
        for entry in self.entries():
            beats = list(accumulate(entry.waits))
            for k, at in enumerate(beats):
                assert at >= 1000 * (k + 1), "too fast"
                assert all(at - beats[j] >= 1000 * (k - j) - 250 * 7 for j in range(k)), "too fast"

    @invariant()
    def nobody_finishes_without_the_gems(self):
        for entry in self.entries():
            assert entry.time_ms is None or not entry.racer.maze.gems_left(entry.racer.held)

    @invariant()
    def a_race_is_won_once(self):
        assert all(n == 1 for client in self.clients for n in client.wins.values()), "won twice"

    @rule()
    def everyone_comes_to_agree(self):
        for who, client in enumerate(self.clients):
            client.steering.halt()
            if not client.member:
                self.connect(who)
        self.wait(2000)
        while any(entry.waiting for entry in self.entries()) and self.room.phase != "lobby":
            self.wait(500)
        # The room stands still, but for one last tick, while its messages arrive.
        self.wait(50)
        for client in self.clients:
            for _, data in client.down:
                client.state.receive(heard(client.format, data), self.now_ms)
            client.down.clear()
            if (seat := self.room.seats.of(client.member)) and seat.entry:
                self.check_agreement(client.state, seat.entry)

    def check_agreement(self, state, entry):
        race = state.race
        mine = (race.me.racer.tile, race.me.racer.trail, race.me.seq, state.phase)
        assert mine == (entry.racer.tile, entry.racer.trail, entry.seq, self.room.phase), "astray"
        assert race.me.racer.held == entry.racer.held, "astray"
        assert all(
            p.rating == self.ratings[p.player].rating
            for p in state.players.values()
            if p.player in self.ratings
        ), "astray"
        pairs = zip(race.maze.tiles, COURSE.maze.tiles, strict=True)
        assert all(known in (true, UNSEEN) for known, true in pairs), "astray"
        assert state.players.keys() == {seat.id for seat in self.room.seats}, "astray"
        if not race.fog:
            truth = {each.id: each.racer.tile for each in self.entries()}
            assert {id: race.tiles[id] for id in truth} == truth, "astray"


def test_the_rules_hold_and_every_client_comes_to_agree():
    run_state_machine_as_test(Simulation, settings=RUNS)


def walk_through_walls(racer, step, take=Racer.take):
    if step == "N" and racer.tile >= racer.maze.width:
        racer.tile -= racer.maze.width
        racer.trail.append(ord(step))
        return None
    return take(racer, step)


def lose_an_undo(race, entry, steps, arrival, submit=Race.submit):
    submit(race, entry, steps[:-1] if steps.endswith("U") else steps, arrival)


@pytest.mark.parametrize(
    ("owner", "name", "fault", "symptom"),
    [
        (Pace, "when", lambda pace, arrival: max(arrival, pace.last), "too fast"),
        (Racer, "take", walk_through_walls, "in a wall"),
        (Race, "submit", lose_an_undo, "astray|replaced"),
    ],
)
def test_the_simulation_catches_a_planted_fault(monkeypatch, owner, name, fault, symptom):
    skip_if_compiled()
    monkeypatch.setattr(owner, name, fault)
    first_found = settings(RUNS, phases=[Phase.generate], report_multiple_bugs=False)
    with pytest.raises(AssertionError, match=symptom):
        run_state_machine_as_test(Simulation, settings=first_found)
