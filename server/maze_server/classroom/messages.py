"""The requests and answers of the lab's pages. They are internal: only those pages use them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from maze_shared.protocol.messages import Count, CourseShown, Fog

MOST_CODE_BYTES = 64 * 1024
MOST_WIDTH = 61
MOST_HEIGHT = 41

_Width = Annotated[int, Meta(ge=3, le=MOST_WIDTH)]
_Height = Annotated[int, Meta(ge=3, le=MOST_HEIGHT)]


class Drawn(Struct):
    """A maze for searches. Its tiles are `.` for floor, `#` for wall and `~` for mud."""

    width: _Width
    height: _Height
    tiles: Annotated[str, Meta(pattern=r"\A[.#~]*\Z", max_length=MOST_WIDTH * MOST_HEIGHT)]
    start: Count
    goal: Count


class SetUp(Drawn):
    """A maze, and the built-in searches to run on it."""

    searches: Annotated[list[str], Meta(max_length=4)]
    heuristic: str = "manhattan"
    weight: Annotated[float, Meta(ge=0, le=10)] = 1


class Lesson(Struct):
    """A set-up that is ready to show, and what to notice in it."""

    name: str
    text: str
    set_up: SetUp


class SearchStep(Struct, array_like=True):
    """One move of a search, and what that did to its frontier."""

    tile: int  # where the search is
    added: list[list[float]]  # to the frontier, each as its tile, g, h and f
    dropped: list[int]  # from the frontier
    expanded: int  # so far


class SearchTrace(Struct):
    """A whole search, to be played step by step."""

    frontier: Literal["queue", "stack", "heap", "unknown"]
    steps: list[SearchStep]
    route: list[int]
    cost: int


class RunWanted(Struct):
    """A student's code, and the maze to run it on."""

    code: str
    size: str = "21x15"
    seed: Annotated[int, Meta(ge=0, le=2**53)] = 1
    fog: Fog = 0
    ten: bool = False  # whether to score it on ten mazes, and not trace it on one
    drawn: Drawn | None = None  # for a search, the maze in place of a seed's


class Fault(Struct, omit_defaults=True):
    """Why a run failed, and what to try."""

    text: str
    advice: str
    line: int | None = None


class Redrawn(Struct, array_like=True):
    """A tile whose mark has changed."""

    tile: int
    colour: str | None
    text: str | None


class Frame(Struct, array_like=True):
    """One step of a bot."""

    tile: int
    did: str
    printed: str
    redrawn: list[Redrawn]


class Scoreline(Struct):
    """How one bot did on ten mazes."""

    name: str
    finishes: int
    mean_steps: float | None
    mean_ratio: float | None


class RunDone(Struct, omit_defaults=True):
    """What came of a run."""

    text: str
    fault: Fault | None = None
    course: CourseShown | None = None
    frames: list[Frame] = []
    scores: list[Scoreline] = []
    search: SearchTrace | None = None
    printed: str = ""  # by a search


class HandInWanted(Struct):
    """A student's code, to be kept under their name."""

    name: str
    code: str
    file: Literal["bot.py", "search.py"] = "bot.py"  # for code that defines both, or neither


class HandedIn(Struct):
    """One line of the teacher's list."""

    name: str
    time: str
    versions: int
    released: bool


class LabFacts(Struct):
    """What this server can do, which a page asks as it loads."""

    runs_code: bool
    takes_hand_ins: bool
    most_code_bytes: int
    searches: list[list[str]]  # the name and the title of each
    heuristics: list[str]
    lessons: list[Lesson]
