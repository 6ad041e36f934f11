"""Finding in a store the run that a ghost is to repeat."""

from maze_shared.errors import BadOption
from maze_shared.mazes.course import Course
from maze_shared.replays.ghosts import ghost_course
from maze_shared.store.store import Store


def stored_replay(store: Store, id: str) -> bytes:
    if (file := store.replay(id.lower())) is None:
        raise BadOption("there is no replay with that id for --ghost: check it", "ghost")
    return file


def best_ghost(store: Store, course: str | None, name: str, player: str | None) -> Course | None:
    """Someone's best run on a course, as `Store.best_run` finds it, if its replay was kept."""
    best = store.best_run(course, name, player)
    file = best and store.replay(best[0].replay or "")
    return ghost_course(file, best[1]) if best and file else None
