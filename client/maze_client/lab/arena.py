"""One race between bots, by the real rules, on a clock that never waits."""

import asyncio
from dataclasses import dataclass

from maze_client.bot.bots import Bot
from maze_client.bot.brain import BotFailure, Brain
from maze_shared.bots.view import glimpse
from maze_shared.mazes.grid import UNSEEN, Maze
from maze_shared.rules.pace import GAP, to_ms
from maze_shared.rules.race import Entry, Race, Rules

THINKING_SECONDS = 2


@dataclass
class Entrant:
    name: str
    bot: Bot
    gap: int = GAP  # beats between its steps: more for a house bot, which is held back


@dataclass
class _Runner:
    entrant: Entrant
    entry: Entry
    brain: Brain
    failure: BotFailure | None = None

    @property
    def next_arrival(self) -> int:
        return (self.entry.seq + 1) * self.entrant.gap


async def run_race(
    entrants: list[Entrant], maze: Maze, rules: Rules, number: int
) -> tuple[Race, list[BotFailure | None]]:
    """The race once it has ended, and for each entrant why it did not finish."""
    race = Race(maze, rules)
    runners = [
        _Runner(entrant, race.enter(id, entrant.name, bot=True), entrant.bot.new_brain())
        for id, entrant in enumerate(entrants, 1)
    ]
    chart = maze.with_tiles(bytes([UNSEEN]) * len(maze.tiles)) if rules.fog else maze
    try:
        for runner in runners:
            runner.entrant.bot.check_course(maze)
            try:
                await runner.brain.start(chart, rules.fog, number)
            except BotFailure as failure:
                await _retire(runner, failure)
        await _run(race, runners)
    finally:
        await asyncio.gather(*(runner.brain.stop() for runner in runners))
    late = BotFailure("did not arrive in time")
    return race, [None if r.entry.place else r.failure or late for r in runners]


async def _run(race: Race, runners: list[_Runner]) -> None:
    speed, clock_ms = race.rules.speed, 0
    while running := [r for r in runners if not r.failure and r.entry.time_ms is None]:
        runner = min(running, key=lambda runner: runner.next_arrival)
        if runner.next_arrival > race.ends_ms * speed:
            clock_ms = race.ends_ms
            break
        try:
            step = await _think(runner, race)
        except BotFailure as failure:
            await _retire(runner, failure)
            continue
        clock_ms = to_ms(runner.next_arrival, speed)
        race.submit(runner.entry, step, runner.next_arrival)
        race.advance(clock_ms)
        if runner.entry.time_ms is not None:
            await _retire(runner, None)
    race.advance(clock_ms + 1)
    # Bots that failed stay in the replay, but nobody waits for them.
    race.ended_ms = race.ended_ms or clock_ms


async def _think(runner: _Runner, race: Race) -> str:
    tile = runner.entry.racer.tile
    seen = glimpse(race.maze, tile, race.rules.fog)
    # A built-in bot always answers in the end, and timing it would make results vary.
    limit = None if runner.entrant.bot.kind == "built-in" else THINKING_SECONDS
    try:
        async with asyncio.timeout(limit):
            while not (step := await runner.brain.step(tile, seen)):
                await asyncio.sleep(0)
    except TimeoutError:
        raise BotFailure(f"thought for more than {THINKING_SECONDS} s") from None
    return step


async def _retire(runner: _Runner, failure: BotFailure | None) -> None:
    runner.failure = failure
    await runner.brain.stop()
