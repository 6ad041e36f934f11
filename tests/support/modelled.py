"""Modelled players in a real room, on a virtual clock. They know only what a client is sent.

Each runs along corridors at the race's pace, stops to think at junctions, and sometimes takes a
wrong turn. Under fog it makes for the goal as if all that it has not seen were floor.
"""

import random
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from maze_client.core.hunt import bot_targets, hunter_is_near
from maze_client.core.state import State
from maze_server.people.audience import Member, Send
from maze_server.race.record import RaceEnded, Saved
from maze_server.room.room import Room
from maze_server.settings.room_settings import CourseWanted
from maze_server.settings.setup import Setup
from maze_shared.bots.view import Knowledge
from maze_shared.mazes.grid import UNSEEN, WALL
from maze_shared.mazes.routes import UNREACHABLE, distances_from
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.settings import command_options
from maze_shared.protocol import messages as m


class Skill(NamedTuple):
    name: str
    seconds_at_a_junction: float
    wrong_turns: float


FAST, GOOD = Skill("fast", 0.17, 0.02), Skill("good", 0.33, 0.07)
AVERAGE, CHILD = Skill("average", 0.48, 0.12), Skill("child", 1.15, 0.25)
SIX = (FAST, GOOD, GOOD, AVERAGE, AVERAGE, CHILD)
_READING_MS = 4000  # of the results, before it is ready
_LOOK_AGAIN_MS = 50


class Modelled(Member):
    def __init__(self, evening, skill, ping_ms, seed):
        super().__init__()
        self.skill, self.ping_ms, self.state = skill, ping_ms, State()
        self.dawdles_in = None  # the number of a race in which it takes one step, and stops
        self._evening, self._random = evening, random.Random(seed)
        self._race = None

    def hear(self, message):
        state, now = self.state, self._evening.now
        state.receive(message, now)
        if isinstance(message, m.Phase) and message.phase == "lobby":
            self._evening.later(_READING_MS, self.send, m.Ready(True))
        elif isinstance(message, m.Phase) and state.race is not self._race:
            self._race, self._came_from, self._chosen = state.race, None, None
            self._distances, self._explorer = (None, None), Knowledge(state.race.maze, 0)
            self._explorer.tiles = state.race.maze.tiles
            self._explorer.known_maze = state.race.maze
            self._evening.later(max(-state.clock_ms(now), 0), self._act, state.race)
        elif isinstance(message, m.Lobby) and message.chooser == state.id:
            self._evening.later(_READING_MS, self.send, m.Choose(self._random.randrange(3)))
        elif isinstance(message, m.Players) and state.own in message.changed and state.own.lantern:
            behind = [player.id for player in state.players.values() if not player.place]
            if behind:
                self._evening.later(1500, self.send, m.Lantern(self._random.choice(behind)))

    def send(self, message):
        self._evening.later(self.ping_ms // 2, self._evening.receive, self, message)

    def _act(self, race):
        state = self.state
        if race is not state.race or not state.me or not state.me.can_step:
            return
        if not (race.number == self.dawdles_in and state.me.racer.trail):
            self._evening.later(self._step_or_wait(race, state.me.racer), self._act, race)

    def _step_or_wait(self, race, racer):
        """Return in how many ms to go on."""
        maze, here = race.maze, racer.tile
        exits = maze.exits(here)
        if any(maze.tiles[each] == UNSEEN for each in exits):
            return 10
        onward = [each for each in exits if each != self._came_from]
        near = hunter_is_near(self.state, self.state.clock_ms(self._evening.now))
        if race.together and here in maze.goals and here in self._targets(race, here):
            self._came_from = None
            return _LOOK_AGAIN_MS
        if not self._chosen:
            gems = self.state.gems_shown(self.state.clock_ms(self._evening.now))
            if any(gem.tile == here for gem in gems) and not (near or self.state.own.minotaur):
                self._came_from = None
                return _LOOK_AGAIN_MS
            if len(onward) != 1 or self._came_from is None or racer.picked_up:
                self._chosen = True
                return round(
                    1000 * self.skill.seconds_at_a_junction * self._random.uniform(0.5, 1.5)
                )
            (to,) = onward
        else:
            to = self._choose(race, racer, exits, near)
        self._came_from, self._chosen = here, None
        self.send(self.state.step(maze.heading(here, to), self._evening.now))
        return -(-1000 // race.speed)

    def _targets(self, race, tile):
        return bot_targets(self.state, race, tile, self.state.clock_ms(self._evening.now))

    def _choose(self, race, racer, exits, hunted):
        if race.hint and (lit := [tile for tile in race.hint.tiles if tile in exits]):
            return lit[-1]
        maze = race.maze
        if maze.goals:
            targets = self._targets(race, racer.tile) or maze.targets(racer.held)
        else:
            self._explorer.arrive(racer.tile, [], 0, self._targets(race, racer.tile))
            targets = list(self._explorer.targets)
        if hunted:
            tiles, hunter = bytearray(maze.tiles), race.tiles[self.state.hunter.id]
            for tile in {hunter, *maze.exits(hunter)} - {racer.tile}:
                tiles[tile] = WALL
            maze, targets = maze.with_tiles(tiles), [t for t in targets if tiles[t] != WALL]
        if hunted or race.fog or self._distances[0] != targets:
            self._distances = None if hunted else targets, distances_from(maze, targets)
        best, *others = sorted(exits, key=self._distances[1].__getitem__)
        if hunted and self._distances[1][best] == UNREACHABLE:
            best = next(iter(maze.exits(racer.tile)), best)
        wrong = [each for each in others if each != self._came_from]
        if wrong and self._random.random() < self.skill.wrong_turns:
            return self._random.choice(wrong)
        return best


class Evening:
    """One room. `ended` has each of its races, and `tables` the match's table after each."""

    def __init__(self, skills=SIX, *, seed=1, pings=(), room=None, **race):
        self.now, self.ended, self.tables = 0, [], []
        self._due, self._order, self._seeds = [], count(), random.Random(seed)
        options = command_options({"countdown": 1} | race, room or {})
        tokens = (f"token-{number}" for number in count())
        setup = Setup("ROOM", *options, lambda: next(tokens), lambda: 0, min_players=len(skills))
        self.room = Room(setup, None, 0)
        self.players = []
        for number, skill in enumerate(skills):
            ping_ms = pings[number] if pings else 20
            player = Modelled(self, skill, ping_ms, self._seeds.random())
            player.state.round_trips.append(ping_ms)
            self.players.append(player)
            self._dispatch(self.room.join(player, m.Hello(1, "racer", skill.name), 0))

    def make_host(self, player):
        player.has_key = True
        self.room._entrance.hosts.joined(player, self.room.seats.of(player))

    def use_seeds(self, seed):
        """From now on, draw the same mazes as any other evening that is given this seed."""
        self._seeds = random.Random(seed)
        self.room.settings.discard_course()

    def later(self, ms, action, *arguments):
        heappush(self._due, (self.now + ms, next(self._order), action, arguments))

    def receive(self, player, message):
        self._dispatch(self.room.receive(player, message, self.now))

    def play(self, races):
        """Run this many more races, and return them."""
        first = len(self.ended)
        while len(self.ended) < first + races:
            wake_ms = max(self.room.wake_ms, self.now)
            if self._due and self._due[0][0] <= wake_ms:
                self.now, _, action, arguments = heappop(self._due)
                action(*arguments)
            else:
                self.now = wake_ms
                self._dispatch(self.room.advance(self.now))
        return [ended.race for ended in self.ended[first:]]

    def _dispatch(self, events):
        for event in events:
            if isinstance(event, Send):
                for player in event.to:
                    self.later(player.ping_ms // 2, player.hear, event.message)
                if isinstance(event.message, m.Results):
                    self.tables.append(event.message.match)
            elif isinstance(event, CourseWanted):
                course = CourseFactory.of(event.options).course(self._seeds.getrandbits(40))
                self._dispatch(self.room.course_made(event.options, course, self.now))
            elif isinstance(event, RaceEnded):
                self.ended.append(event)
                self._dispatch(self.room.race_saved(Saved(), self.now))
