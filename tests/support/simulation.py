"""A room and real client states on a virtual clock, over links that delay and drop."""

from collections import Counter, deque
from itertools import accumulate, count

import msgspec
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
)

from maze_client.core.state import State
from maze_client.core.steering import Steering
from maze_server.net.framing import JSON, MSGPACK
from maze_server.people.audience import Dismiss, Member, Send
from maze_server.people.entrance import PlayerWanted
from maze_server.people.seats import PlayerFacts, player_id
from maze_server.race.record import RaceEnded, Saved
from maze_server.room.room import Room
from maze_server.settings.room_settings import CourseWanted
from maze_server.settings.setup import Setup
from maze_shared.mazes.grid import FLOOR, UNSEEN
from maze_shared.options.race_options import parse_options
from maze_shared.options.room_options import RoomOptions
from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import from_server
from maze_shared.store.details import Rating
from tests.support.mazes import course

COURSE = course("#######", "#S    #", "# # # #", "#    E#", "#######")
WITH_GEMS = course("#######", "#S $  #", "# # #$#", "#    E#", "#######")
SOMEONE = st.integers(0, 3)


class Client:
    def __init__(self, name, secret, format, delay_ms):
        self.name, self.secret, self.format, self.delay_ms = name, secret, format, delay_ms
        self.member = None
        self.up, self.down = deque(), deque()
        self.wins = Counter()
        self.forget()

    def forget(self):
        """As a new tab, which has the secret and no token."""
        self.state = State()
        self.steering = Steering(self.state)

    def hear(self, data, now_ms):
        """Return the message, and those that the client answers with."""
        message = heard(self.format, data)
        return message, self.state.receive(message, now_ms)

    @property
    def online(self):
        return self.member and self.greeted


def course_for(options):
    return WITH_GEMS if options.gems else COURSE


def heard(format, data):
    if format is MSGPACK:
        return from_server(data)
    kinds = {m.type_name(kind): kind for kind in m.FROM_SERVER}
    return msgspec.json.decode(data, type=kinds[msgspec.json.decode(data)["type"]])


class Simulation(RuleBasedStateMachine):
    new_client = Client

    @initialize(
        fog=st.sampled_from([0, 1]),
        gems=st.sampled_from([0, 2]),
        match=st.sampled_from([0, 2]),
        delays=st.tuples(*[st.integers(0, 300)] * 4),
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
        tokens = map(str, count()).__next__
        setup = Setup("main", options, RoomOptions(match=match), tokens, lambda: self.now_ms)
        self.room = Room(setup, course_for(options), 0)
        formats = MSGPACK, JSON, MSGPACK, JSON
        secrets = "a" * 22, "b" * 22, None, "b" * 22  # the last is a second tab of Bob's
        self.clients = list(
            map(self.new_client, ("Ann", "Bob", "Cy", "Bob"), secrets, formats, delays)
        )
        self.ratings, self.match_races = {}, Counter()
        for who in range(3):
            self.connect(who)
        self.wait(700)
        self.everyone_is_ready()
        self.wait(700)

    @rule(who=SOMEONE)
    def connect(self, who, claim=None):
        """Also while the old link is open, as far as the server knows."""
        client = self.clients[who]
        if client.member and not client.state.welcome:
            return
        client.member, client.greeted = Member(has_key=who == 0), False
        client.up.clear()
        client.down.clear()
        client.wins.clear()
        welcome = client.state.welcome
        token = welcome.token if welcome and self.room.seats.by_token(welcome.token) else None
        hello = m.Hello(1, "racer", client.name, token=token, secret=client.secret, claim=claim)
        self.send(client, hello)

    @rule(who=SOMEONE, for_good=st.booleans(), away_ms=st.sampled_from([10, 400, 1500]))
    def close_the_tab_and_open_another(self, who, for_good, away_ms):
        self.cut(who, for_good)
        self.clients[who].forget()
        self.wait(away_ms)
        self.connect(who)

    @rule(who=st.sampled_from([1, 3]))
    def claim_the_first_seat(self, who):
        self.connect(who, claim=True)

    @rule()
    def run_to_the_results(self):
        for who in range(len(self.clients)):
            self.type(who, "EEEESSNNWWWWSSEEEE", False)
        self.wait(3000)

    @rule(name=st.sampled_from(["fog", "gems", "match"]), value=st.sampled_from([0, 2]))
    def change_a_setting(self, name, value):
        if self.clients[0].online:
            self.send(self.clients[0], m.Configure({name: value}))

    @rule(who=SOMEONE)
    def cut(self, who, for_good=False):
        client = self.clients[who]
        if member := client.member:
            client.member = None
            client.up.clear()
            client.down.clear()
            self.dispatch(self.room.drop(member, self.now_ms, for_good=for_good))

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
            if isinstance(message, m.Hello):
                self.join(client, message)
            else:
                self.dispatch(self.room.receive(client.member, message, self.now_ms))
        while client.down and client.down[0][0] <= self.now_ms:
            message, answers = client.hear(client.down.popleft()[1], self.now_ms)
            client.greeted |= isinstance(message, m.Phase)
            client.wins.update([message.race] if isinstance(message, m.Win) else [])
            for answer in answers:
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
                assert event.code in ("replaced", "bad_token"), "astray"
                for client in self.clients:
                    if client.member is event.member:
                        assert client.secret == "b" * 22, "replaced"
                        client.member = None
                        client.up.clear()
                        client.down.clear()
        for event in events:
            if isinstance(event, CourseWanted):
                made = course_for(event.options)
                self.dispatch(self.room.course_made(event.options, made, self.now_ms))
            elif isinstance(event, PlayerWanted):
                facts = PlayerFacts(rating=self.ratings.get(event.player))
                self.dispatch(self.room.player_found(event.player, facts))
            elif isinstance(event, RaceEnded):
                self.dispatch(self.room.race_saved(self.store(event), self.now_ms))

    def join(self, client, hello):
        seats, member = self.room.seats, client.member
        own = seats.of_player(hello.secret and player_id(hello.secret))
        away = [seat for seat in own if not seat.member and seat.goes_by(hello.name)]
        self.dispatch(self.room.join(member, hello, self.now_ms))
        if away and not (hello.token or hello.claim):
            assert seats.of(member) in away, "lost its seat"

    def store(self, ended):
        if match := ended.match:
            self.match_races[match[0]] += 1
            assert match[1] == self.match_races[match[0]] <= match[2], "miscounted"
        rated = [each.player for each in ended.who_raced.players if each.rated]
        assert len(rated) == len(set(rated)), "rated twice"
        names = {each.name for each in ended.who_raced.players}
        assert names <= {"Ann", "Bob"}, "stored under another name"
        ratings = {player: Rating(self.now_ms, True) for player in rated}
        self.ratings |= ratings
        return Saved(ratings=ratings)

    def entries(self):
        live = self.room.races.latest
        return list(live.race.entries.values()) if live else []

    @invariant()
    def a_player_counts_once(self):
        players = [seat.counted_player for seat in self.room.seats if seat.counted_player]
        assert len(players) == len(set(players)), "counted twice"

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
        while any(entry.waiting for entry in self.entries()) and self.room.races.running:
            self.wait(500)
        # The room stands still, but for one last tick, while its messages arrive.
        self.wait(50)
        for client in self.clients:
            for _, data in client.down:
                client.hear(data, self.now_ms)
            client.down.clear()
            seat = self.room.seats.of(client.member)
            for entry in self.entries():
                if seat and entry.id == seat.id:
                    self.check_agreement(client.state, entry)

    def check_agreement(self, state, entry):
        race = state.race
        mine = (race.me.racer.tile, race.me.racer.trail, race.me.seq, state.phase)
        phase = self.room.races.phase
        assert mine == (entry.racer.tile, entry.racer.trail, entry.seq, phase), "astray"
        assert race.me.racer.held == entry.racer.held, "astray"
        assert all(
            p.rating == self.ratings[p.player].rating
            for p in state.players.values()
            if p.player in self.ratings
        ), "astray"
        pairs = zip(race.maze.tiles, COURSE.maze.tiles, strict=True)
        assert all(known in (true, UNSEEN) for known, true in pairs), "astray"
        listed = {
            id for id, row in state.players.items() if self.room.seats.by_id(id) or not row.place
        }
        assert listed == {seat.id for seat in self.room.seats}, "astray"
        if race.results:  # the tile of one who has left since is forgotten, even if it comes back
            listed &= race.tiles.keys()
        if not race.fog:
            truth = {each.id: each.racer.tile for each in self.entries() if each.id in listed}
            assert {id: race.tiles[id] for id in truth} == truth, "astray"
