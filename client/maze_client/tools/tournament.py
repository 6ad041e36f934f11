"""Many arena races, and the score."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

from maze_client.bot.adapter import RunMode
from maze_client.bot.loader import Bot
from maze_client.tools.arena import ArenaBot, run_race
from maze_client.tools.trials import Trial
from maze_shared.bots.figures import finish_figures
from maze_shared.cli.run import tell_traceback
from maze_shared.errors import BadInput
from maze_shared.names import name_key, plain, unique_name
from maze_shared.options.race_options import RaceOptions
from maze_shared.replays.replay import SUFFIX, record, replay_bytes, write_replay_file
from maze_shared.rules.pace import GAP, gap_for


@dataclass
class BotScore:
    """How one bot has done so far."""

    name: str
    wins: int = 0
    finishes: list[tuple[int, int]] = field(default_factory=list)  # steps, and the shortest route
    failures: list[tuple[int, str]] = field(default_factory=list)  # the seed, and the reason
    scores: list[int] = field(default_factory=list)  # in a mode that has them

    def figures(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "wins": self.wins,
            **finish_figures(self.finishes),
            **({"mean_score": round(fmean(self.scores), 1)} if self.scores else {}),
            "failures": [{"seed": seed, "reason": reason} for seed, reason in self.failures],
        }


def line_up(bots: Sequence[Bot], options: RaceOptions) -> list[ArenaBot]:
    house = [
        (Bot.parse(b.strategy, RunMode()), gap_for(b.speed, options.speed)) for b in options.bots
    ]
    lineup: list[ArenaBot] = []
    for bot, gap in [(bot, GAP) for bot in bots] + house:
        taken = {name_key(who.name) for who in lineup}
        whole = bot.hand_in and name_key(bot.name) not in taken
        name = bot.name if whole else unique_name(bot.name, taken)
        lineup.append(ArenaBot(name, bot, gap))
    return lineup


async def run_tournament(
    lineup: list[ArenaBot],
    trials: Sequence[Trial],
    save: Path | None,
    done: Callable[[], None],
) -> list[BotScore]:
    """The scores, best first. `done` is called after each race."""
    if save:
        _make_room_for_replays(save, [trial.seed for trial in trials])
    scores = [BotScore(who.name) for who in lineup]
    traced: set[str] = set()
    for seed, factory, _ in trials:
        course = factory.course(seed)
        rules = factory.options.rules_on(course, len(lineup))
        race, failures = await run_race(lineup, course.maze, rules, seed)
        for score, entry, failure in zip(scores, race.entries.values(), failures, strict=True):
            score.wins += entry in race.winners()
            if race.mode.ranks_by_score:
                score.scores.append(entry.score)
            elif not failure:
                score.finishes.append((entry.seq, course.shortest))
            if not failure:
                continue
            score.failures.append((seed, plain(str(failure), 300)))
            if failure.traceback and score.name not in traced:
                traced.add(score.name)
                tell_traceback(failure.traceback)
        if save:
            replay = record(race, course, datetime.now(UTC))
            write_replay_file(_replay_path(save, seed), replay_bytes(replay))
        done()
        await asyncio.sleep(0)  # built-in bots never wait, and Ctrl-C needs a turn
    return sorted(scores, key=lambda score: (-score.wins, -len(score.finishes), -sum(score.scores)))


def _replay_path(folder: Path, seed: int) -> Path:
    return folder / f"seed-{seed}{SUFFIX}"


def _make_room_for_replays(folder: Path, seeds: Sequence[int]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot save in {folder}: {error.strerror}") from None
    for seed in seeds:
        if (path := _replay_path(folder, seed)).exists():
            raise BadInput(f"{path} is already there: give --save another folder")
