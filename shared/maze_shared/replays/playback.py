"""Running a replay through the real rules."""

from collections.abc import Iterator
from heapq import merge
from itertools import accumulate, repeat

from msgspec import Struct, field, structs

from maze_shared.mazes.course import Course
from maze_shared.protocol.json_codec import encode_json
from maze_shared.replays.replay import Replay, Run, parse_replay
from maze_shared.rules.entry import HeadStart
from maze_shared.rules.mode import Fetched, Gem, Scored, Taken
from maze_shared.rules.pace import to_ms
from maze_shared.rules.race import Race

_STRIDE_MS = 1000  # steps are fed a little at a time, so that a long race takes little memory


def _timed(run: Run) -> Iterator[tuple[int, int, str]]:
    return zip(accumulate(run.waits), repeat(run.id), run.steps, strict=False)


def _that_count(replay: Replay) -> list[Run]:
    """Unless racers meet, those who quit changed nothing for the others."""
    return replay.runs if replay.rules.mode.racers_meet else replay.racers


def run_again(replay: Replay) -> Race:
    """The ended race, with each step arriving at the time that the replay gives for it."""
    race = Race(replay.maze(), replay.rules)
    runs = _that_count(replay)
    for run in runs:
        entry = race.enter(
            run.id,
            run.name,
            bot=run.bot,
            now_ms=run.joined_ms,
            role=race.mode.hunter if run.hunts else None,
            head_start=HeadStart(run.start_in(race.maze), run.worth),
            team=run.team,
        )
        entry.away_ms = sorted(run.away_ms)
        entry.left_ms = run.left_ms
    fed_ms = 0
    for at, id, step in merge(*map(_timed, runs)):
        if at > replay.ended_ms * replay.speed:
            break
        at_ms = at // replay.speed
        if at_ms > fed_ms + _STRIDE_MS:
            fed_ms = at_ms - 1
            race.advance(fed_ms)
        race.submit(race.entries[id], step, at)
    race.advance(replay.ended_ms + 1)
    if race.ended_ms is None:
        race.end(replay.ended_ms)
    return race


class GemSpan(Struct, array_like=True):
    """Where a shared gem lay, and from when until when."""

    tile: int
    shown_ms: int
    live_ms: int
    gone_ms: int


class ScoreThen(Struct, array_like=True):
    """A racer's score from one moment on."""

    id: int
    at_ms: int
    score: int


class HeldThen(Struct, array_like=True):
    """From this time, a racer holds this gem, which a teammate may have taken."""

    id: int
    at_ms: int
    gem: int


class PlayedReplay(Replay):
    """A replay with what its steps led to, so that a screen needs none of a mode's rules."""

    scored: bool = False  # whether its mode ranks by score
    gem_spans: list[GemSpan] = field(default_factory=list)
    scores: list[ScoreThen] = field(default_factory=list)
    fetched: list[HeldThen] = field(default_factory=list)


def played(replay: Replay) -> PlayedReplay:
    shown = PlayedReplay(**structs.asdict(replay))
    shown.scored = replay.rules.mode.ranks_by_score
    spans: dict[Gem, GemSpan] = {}
    after_the_end_ms = replay.ended_ms + 2  # a screen plays one millisecond past the end
    if not replay.rules.mode.racers_meet:
        return shown
    race = run_again(replay)
    for news in race.mode.news:
        if isinstance(news, Gem):
            spans[news] = GemSpan(news.tile, news.shown_ms, news.live_ms, after_the_end_ms)
        elif isinstance(news, Taken):
            spans[news.gem].gone_ms = news.at_ms
        elif isinstance(news, Scored):
            shown.scores.append(ScoreThen(*news))
        elif isinstance(news, Fetched):
            team = race.entries[news.id].side.entries
            shown.fetched += [HeldThen(entry.id, news.at_ms, news.gem) for entry in team]
    shown.gem_spans = list(spans.values())
    return shown


def replay_json(data: bytes) -> bytes:
    """A replay file's fields, for a browser."""
    return encode_json(played(parse_replay(data)))


def find_fault(replay: Replay) -> str | None:
    """Why the replay is not a true record of a race, or None if it is."""
    race = run_again(replay)
    course = Course.of(race.maze, replay.seed)
    if not course or course.shortest != replay.shortest:
        return "its maze has another shortest route than the one that it records"
    if sum(run.hunts for run in replay.runs) > 1:
        return "it has more than one hunter"
    for run in _that_count(replay):
        entry = race.entries[run.id]
        if not race.mode.allows_start(entry, course):
            return f"{run.name} starts where the rules put nobody"
        if run.waits and to_ms(run.waits[0], replay.speed) < run.joined_ms:
            return f"{run.name} steps before joining"
        for number, (claimed, allowed) in enumerate(zip(run.waits, entry.waits, strict=False), 1):
            if claimed != allowed:
                return f"step {number} of {run.name} beats the pace"
        if entry.seq != len(run.steps):
            too_fast = entry.waiting and race.mode.ends_ms > replay.ended_ms
            why = "beats the pace" if too_fast else "comes after its race was over"
            return f"step {entry.seq + 1} of {run.name} {why}"
    if race.standings() != replay.standings:
        return "its steps give other standings than the ones that it records"
    return None
