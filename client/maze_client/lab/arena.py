"""One race between bots, by the real rules, on a clock that never waits."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from maze_client.bot.adapter import Adapter, BotFailure
from maze_client.bot.loader import Bot
from maze_shared.bots.view import visible_tiles
from maze_shared.mazes.grid import UNSEEN, Maze
from maze_shared.rules.entry import Entry
from maze_shared.rules.mode import Rules
from maze_shared.rules.pace import GAP, to_ms
from maze_shared.rules.race import Race

THINKING_SECONDS = 2


@dataclass
class Entrant:
    name: str
    bot: Bot
    gap: int = GAP  # beats between its steps: more for a house bot, which is held back
    typed: str = ""  # as on a command line
    # If there is one, it is awaited after each answer, with the step, and at the end with "".
    watch: Callable[[Entry, Adapter, str], Awaitable[None]] | None = None


@dataclass
class _Contestant:
    entrant: Entrant
    entry: Entry
    adapter: Adapter
    failure: BotFailure | None = None

    @property
    def next_arrival(self) -> int:
        return (self.entry.seq + 1) * self.entrant.gap


async def run_race(
    entrants: list[Entrant], maze: Maze, rules: Rules, number: int
) -> tuple[Race, list[BotFailure | None]]:
    """The race once it has ended, and for each entrant why it did not finish."""
    race = Race(maze, rules)
    contestants = [
        _Contestant(entrant, race.enter(id, entrant.name, bot=True), entrant.bot.new_adapter())
        for id, entrant in enumerate(entrants, 1)
    ]
    known_maze = maze.with_tiles(bytes([UNSEEN]) * len(maze.tiles)) if rules.fog else maze
    try:
        for contestant in contestants:
            contestant.entrant.bot.check_course(maze)
            try:
                await contestant.adapter.start(known_maze, rules.fog, number)
            except BotFailure as failure:
                await _retire(contestant, failure)
        await _run(race, contestants)
    finally:
        await asyncio.gather(*(contestant.adapter.stop() for contestant in contestants))
    late = BotFailure("did not arrive in time")
    return race, [None if r.entry.place else r.failure or late for r in contestants]


async def _run(race: Race, contestants: list[_Contestant]) -> None:
    speed, clock_ms = race.rules.speed, 0
    while running := [r for r in contestants if not r.failure and r.entry.time_ms is None]:
        contestant = min(running, key=lambda contestant: contestant.next_arrival)
        if contestant.next_arrival > race.mode.ends_ms * speed:
            clock_ms = race.mode.ends_ms
            break
        try:
            step = await _think(contestant, race)
        except BotFailure as failure:
            await _retire(contestant, failure)
            continue
        if watch := contestant.entrant.watch:
            await watch(contestant.entry, contestant.adapter, step)
        clock_ms = to_ms(contestant.next_arrival, speed)
        race.submit(contestant.entry, step, contestant.next_arrival)
        race.advance(clock_ms)
        if contestant.entry.time_ms is not None:
            await _retire(contestant, None)
    race.advance(clock_ms + 1)
    # Bots that failed stay in the replay, but nobody waits for them.
    race.ended_ms = race.ended_ms or clock_ms


async def _think(contestant: _Contestant, race: Race) -> str:
    tile = contestant.entry.racer.tile
    seen = visible_tiles(race.maze, tile, race.rules.fog)
    # A built-in bot always answers in the end, and timing it would make results vary.
    limit = None if contestant.entrant.bot.kind == "built-in" else THINKING_SECONDS
    try:
        async with asyncio.timeout(limit):
            while not (
                step := await contestant.adapter.step(tile, seen, contestant.entry.racer.held)
            ):
                await asyncio.sleep(0)
    except TimeoutError:
        raise BotFailure(f"thought for more than {THINKING_SECONDS} s") from None
    return step


async def _retire(contestant: _Contestant, failure: BotFailure | None) -> None:
    contestant.failure = failure
    if watch := contestant.entrant.watch:
        await watch(contestant.entry, contestant.adapter, "")
    await contestant.adapter.stop()


def finish_figures(finishes: Sequence[tuple[int, int]]) -> dict[str, object]:
    """A bot's figures, from the steps and the shortest route of each maze that it finished."""
    steps, ratios = [steps for steps, _ in finishes], [steps / best for steps, best in finishes]
    return {
        "finishes": len(finishes),
        "mean_steps": round(fmean(steps), 1) if finishes else None,
        "mean_ratio": round(fmean(ratios), 3) if finishes else None,
    }
