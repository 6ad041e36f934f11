"""A run from a replay, as a course with a ghost in it."""

from array import array
from itertools import accumulate

from maze_shared.errors import BadInput
from maze_shared.mazes.course import Course, Ghost
from maze_shared.replays.replay import parse_replay


def ghost_course(file: bytes, racer: int | None = None) -> Course:
    """The ghost is the run of this racer, or else the best one."""
    replay = parse_replay(file)
    if not replay.is_level_race:
        raise BadInput("only a level race to the goal has a ghost: choose another replay")
    times = {row.id: row.time_ms for row in replay.standings if row.time_ms is not None}
    runs = [run for run in replay.racers if run.id in times and racer in (None, run.id)]
    if not runs:
        raise BadInput("nobody finished that race, so it has no ghost: choose another replay")
    run = min(runs, key=lambda run: times[run.id])
    maze = replay.maze()
    beats = array("d", accumulate(run.waits))
    ghost = Ghost(run.name, run.steps, beats, times[run.id], replay.speed, replay.fog)
    if not (course := Course.of(maze.with_tiles(bytes(maze.tiles)), replay.seed, ghost)):
        raise BadInput("that replay is damaged: its maze has no route")
    return course
