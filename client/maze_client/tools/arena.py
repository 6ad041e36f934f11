"""One race between bots, by the real rules, on a clock that never waits."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from maze_client.bot.adapter import Adapter
from maze_client.bot.loader import Bot
from maze_shared.bots.failure import BotFailure, slow_to_think
from maze_shared.bots.limits import THINKING_SECONDS, bot_seed
from maze_shared.bots.stuck import late
from maze_shared.bots.targets import Targets
from maze_shared.bots.view import Position, visible_tiles
from maze_shared.mazes.grid import UNSEEN, Maze
from maze_shared.names import short_name
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Rules
from maze_shared.rules.pace import GAP, to_ms
from maze_shared.rules.race import Race


@dataclass
class ArenaBot:
    """A bot as it is entered for a race."""

    name: str
    bot: Bot
    gap: int = GAP  # beats between its steps: more for a house bot, which is slower
    # If there is one, it is awaited after each answer, with the step, and at the end with "".
    watch: Callable[[Entry, Adapter, str], Awaitable[None]] | None = None


@dataclass
class _Running:
    """That bot, in one race."""

    who: ArenaBot
    entry: Entry
    adapter: Adapter
    targets: Targets
    failure: BotFailure | None = None
    turns: int = 0  # on which it has stepped, or waited for a gem

    @property
    def next_arrival(self) -> int:
        return (self.turns + 1) * self.who.gap


async def run_race(
    field: list[ArenaBot], maze: Maze, rules: Rules, number: int
) -> tuple[Race, list[BotFailure | None]]:
    """The race once it has ended, and for each bot why it did not finish."""
    race = Race(maze, rules)
    everyone = []
    for id, who in enumerate(field, 1):
        hunts = len(field) > 1 and id == 1 + number % len(field)  # in a mode with a hunter
        role = race.mode.hunter if hunts else None
        entry = race.enter(id, short_name(who.name), bot=True, role=role)
        everyone.append(_Running(who, entry, who.bot.new_adapter(), Targets(race, entry)))
    try:
        for one in everyone:
            known = replace(one.entry.racer.maze, start=one.entry.start.tile)
            one.who.bot.check_course(one.entry.racer.maze)
            if one.entry.fog:
                known = known.with_tiles(bytes([UNSEEN]) * len(maze.tiles))
            try:
                await one.adapter.start(known, one.entry.fog, bot_seed(number))
            except BotFailure as failure:
                await _retire(one, failure)
        await _run(race, everyone)
    finally:
        await asyncio.gather(*(one.adapter.stop() for one in everyone))
    for one in everyone:
        if not (one.entry.place or one.failure):
            one.failure = late(maze, one.entry.steps.decode())
    return race, [one.failure for one in everyone]


async def _run(race: Race, everyone: list[_Running]) -> None:
    speed = race.rules.speed
    clock_ms = 0
    while running := [r for r in everyone if not r.failure and not r.entry.stopped]:
        if race.ended_ms is not None:
            return
        one = min(running, key=lambda one: one.next_arrival)
        if one.next_arrival > race.mode.ends_ms * speed:
            clock_ms = race.mode.ends_ms
            break
        arrival = one.next_arrival
        one.turns += 1
        if race.mode.racers_meet:  # what it makes for depends on all that has happened so far
            race.advance(arrival // speed)
        if one.entry.stopped:
            continue
        tile = one.entry.racer.tile
        targets = one.targets.from_tile(tile, one.entry.racer.held)
        if tile in targets:
            continue
        seen = visible_tiles(race.maze, tile, one.entry.fog)
        try:
            step = await _think(one, Position(tile, seen, one.entry.racer.held, targets))
        except BotFailure as failure:
            await _retire(one, failure)
            continue
        if watch := one.who.watch:
            await watch(one.entry, one.adapter, step)
        clock_ms = to_ms(arrival, speed)
        race.submit(one.entry, step, arrival)
        race.advance(clock_ms)
        if one.entry.time_ms is not None:
            await _retire(one, None)
    race.advance(clock_ms + 1)
    # Bots that failed stay in the replay, but nobody waits for them.
    if race.ended_ms is None:
        race.end(max(clock_ms, race.clock_ms - 1))


async def _think(one: _Running, at: Position) -> str:
    # A built-in bot always answers in the end, and the sandbox has a clock of its own.
    bot = one.who.bot
    limit = None if bot.kind == "built-in" or bot.in_sandbox else THINKING_SECONDS
    try:
        async with asyncio.timeout(limit):
            while not (step := await one.adapter.step(at)):
                await asyncio.sleep(0)
    except TimeoutError:
        raise slow_to_think(THINKING_SECONDS) from None
    return step


async def _retire(one: _Running, failure: BotFailure | None) -> None:
    one.failure = failure
    if watch := one.who.watch:
        await watch(one.entry, one.adapter, "")
    await one.adapter.stop()
