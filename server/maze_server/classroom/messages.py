"""The requests and answers of the lab's pages. They are internal: only those pages use them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from maze_shared.classroom.level_results import Checked, ShownRun
from maze_shared.classroom.levels import MOST_HEIGHT, MOST_WIDTH
from maze_shared.protocol.messages import Count, Fog

MOST_CODE_BYTES = 64 * 1024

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

    frontier: Literal["queue", "stack", "heap"]
    steps: list[SearchStep]
    route: list[int]
    cost: int


class LevelShown(Struct):
    """A level, as it is before anything is run."""

    id: str
    title: str
    text: str
    calls: Literal["route", "step", "search"]
    starter: str
    file: str  # the name to download it under
    fog: int
    points: int
    checks: list[Checked]
    preview: ShownRun


class LabFacts(Struct):
    """What this server can do, which a page asks as it loads."""

    levels: list[LevelShown]  # none, unless it runs code
    signs_in: bool
    most_code_bytes: int
    searches: list[list[str]]  # the name and the title of each
    heuristics: list[str]
    lessons: list[Lesson]


class SignIn(Struct):
    """A sign-in code, or else a new student's name."""

    name: str
    code: str


class LevelProgress(Struct, omit_defaults=True):
    """How one student stands on a level that they have begun."""

    level: str
    points: int | None = None  # of the marked hand-in, on the page's mazes
    has_file: bool = False  # whether there is a hand-in, even one from outside the lab
    failures: int = 0  # runs in a row that did not earn every point
    error: str = ""  # of the latest of those


class StudentShown(Struct):
    """A student, as they and their teacher see them."""

    id: str
    name: str
    code: str
    progress: list[LevelProgress]
    is_listed: bool
    removed: bool


class Version(Struct):
    """Code that a student can bring back."""

    time: float  # in seconds since 1970
    label: str
    code: str


class WorkWanted(Struct):
    """A request about one level."""

    level: str


class WorkShown(Struct):
    """A student's code for one level."""

    draft: str
    revision: int
    versions: list[Version]  # the newest first
    handed_in: str | None


class Draft(WorkWanted):
    """What is in the editor."""

    code: str
    revision: int  # of the draft that this was made from
    keep: bool = False  # whether it is about to be replaced, and so becomes a version


class Trying(Struct):
    """A maze of the student's own choice."""

    seed: Annotated[int, Meta(ge=0, le=2**53)]
    size: str
    fog: Fog


class RunWanted(WorkWanted):
    """Code to run. A page sends this again and again, until the answer has no place in it."""

    code: str
    hand_in: bool = False
    trying: Trying | None = None
    again: bool = False  # whether it has been sent before


class RunAnswer(Struct, omit_defaults=True):
    """What came of a run, or else its place in the queue, which is 0 once it runs."""

    place: int | None = None
    text: str = ""
    is_refusal: bool = False
    checks: list[Checked] = []
    runs: list[ShownRun] = []
    printed: str = ""  # by a run that was stopped


class ClassShown(Struct):
    """The teacher's page."""

    students: list[StudentShown]
    has_list: bool
    notes: list[str]


class Change(Struct):
    """What the teacher does to one student."""

    student: str
    action: Literal["rename", "remove", "restore", "new_code", "match"]
    to: str = ""  # the new name, or the id of the listed student whom this one is


class MarksWanted(Struct):
    """The teacher's request for the downloads."""

    again: bool  # whether it has been sent before


class Downloads(Struct, omit_defaults=True):
    """The class's marks, or else how many files have been marked so far."""

    marked: int = 0
    marks: str | None = None
    gradebook: str | None = None
    gradebook_name: str | None = None
    seed: int | None = None
