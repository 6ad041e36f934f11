"""The requests and answers of the lab's pages. They are internal: only those pages use them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from maze_shared.protocol.messages import Count, CourseShown, Fog

MOST_CODE_BYTES = 64 * 1024
MOST_WIDTH, MOST_HEIGHT = 61, 41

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
    searches: Annotated[list[str], Meta(max_length=4)]
    heuristic: str = "manhattan"
    weight: Annotated[float, Meta(ge=0, le=10)] = 1


class Lesson(Struct):
    name: str
    text: str
    set_up: SetUp


class SearchStep(Struct, array_like=True):
    tile: int  # where the search is
    added: list[list[float]]  # to the frontier, each as its tile, g, h and f
    dropped: list[int]  # from the frontier
    expanded: int  # so far


class SearchTrace(Struct):
    frontier: Literal["queue", "stack", "heap", "unknown"]
    steps: list[SearchStep]
    route: list[int]
    cost: int


class RunWanted(Struct):
    code: str
    size: str = "21x15"
    seed: Annotated[int, Meta(ge=0, le=2**53)] = 1
    fog: Fog = 0
    ten: bool = False  # whether to score it on ten mazes, and not trace it on one
    drawn: Drawn | None = None  # for a search, the maze in place of a seed's


class Fault(Struct, omit_defaults=True):
    text: str
    advice: str
    line: int | None = None


class Redrawn(Struct, array_like=True):
    tile: int
    colour: str | None
    text: str | None


class Frame(Struct, array_like=True):
    tile: int
    did: str
    printed: str
    redrawn: list[Redrawn]


class Scoreline(Struct):
    name: str
    finishes: int
    mean_steps: float | None
    mean_ratio: float | None


class RunDone(Struct, omit_defaults=True):
    text: str
    fault: Fault | None = None
    course: CourseShown | None = None
    frames: list[Frame] = []
    scores: list[Scoreline] = []
    search: SearchTrace | None = None
    printed: str = ""  # by a search


class HandInWanted(Struct):
    name: str
    code: str
    file: Literal["bot.py", "search.py"] = "bot.py"  # for code that defines neither function


class HandedIn(Struct):
    name: str
    time: str
    versions: int
    released: bool


class LabFacts(Struct):
    runs_code: bool
    takes_hand_ins: bool
    most_code_bytes: int
    searches: list[list[str]]  # the name and the title of each
    heuristics: list[str]
    lessons: list[Lesson]
