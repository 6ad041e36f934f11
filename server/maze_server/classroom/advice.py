"""Why a student's code failed, with what a beginner can do about it."""

import re

from maze_shared.bots.failure import BotFailure
from maze_shared.classroom.messages import Fault
from maze_shared.names import plain

_FOR_A_TERMINAL = re.compile(
    r", at line \d+ of bot\.py| \(bot\.py, line \d+\)| \((hand it in|a micromouse) .*\)"
)
# The first pattern that matches the failure gives the advice.
_ADVICE = {
    "IndentationError|TabError": "Lines in one block start equally far in: four spaces more than "
    "the line with the colon above them.",
    "SyntaxError": "Python cannot read this line. Look for a missing colon, bracket or quotation "
    "mark, here or on the line before.",
    "UnboundLocalError": "This name is read before it has a value. To keep a value from one step "
    "to the next, put it in view.memory.",
    "NameError: name '(random|math|heapq|collections|itertools)'": "That is a module. Import it at "
    "the top of the file first.",
    "NameError": "Python does not know this name. Check its spelling and capitals, and that it is "
    'given a value first. A step needs quotation marks, as in "N".',
    "has no setter": "That can be read, but not replaced. To keep a value, write "
    'view.memory["name"] = value.',
    r"(step|search)\(\) (takes|missing)": "Its first line must be `def step(view):`, or `def "
    "search(problem):` for a search.",
    r"Grid\.tile_at": 'That needs a point, such as (3, 1). For a step such as "N", the point is '
    'view.exits()["N"].',
    "AttributeError": "That thing has nothing of this name. Check the spelling against the list "
    "under the editor.",
    "KeyError": "The dictionary has no such key. Test with `in` first. A way that has a wall is "
    "not in view.exits().",
    "IndexError": "The list is shorter than that, or is empty. Positions count from 0.",
    r"input\(\) has nothing": "Nobody can type to a bot. Take the input out.",
    "not callable": "This is a value and not a function, so it takes no brackets.",
    "'method' object|not subscriptable|^returned <": "A function needs brackets to be called, as "
    "in view.exits(). Check too that the value is not None.",
    "unhashable": "A list cannot be a key, or be in a set. Use a tuple, such as (x, y).",
    "TypeError": "A value here is of the wrong kind. Print each one, to see what it is.",
    "ValueError": "A value here is not what the line expects. Print it, to see what it is.",
    "ZeroDivisionError": "This line divides by zero. Test the divisor first.",
    "RecursionError|recursed": "A function calls itself without end. It needs a case that returns.",
    "^returned None": "Every way through the function must end with a return.",
    "^returned a route": "Follow the steps from the start. If they were gathered from the goal "
    "backwards, reverse the list.",
    "^returned": "Return exactly what is named here, in capitals and quotation marks.",
    "^has no function": "It must start at the left edge, and be spelt just so.",
    "^thought|^took": "A loop here may never end. Check that its condition can become false.",
    "^did not arrive": "Step through the run to see where it goes wrong. view.visits(point) "
    "tells a bot where it has been before.",
    "^imports": "Only Python's own library is here, without the parts that open a window.",
    "^flooded": "It prints too much. Look for a print in a loop that does not end.",
}


def fault_of(failure: BotFailure, code: str) -> Fault:
    text = plain(str(failure), 400)
    advice = next((words for pattern, words in _ADVICE.items() if re.search(pattern, text)), "")
    line = failure.line
    if not line and re.search(r"^returned|(step|search)\(\) (takes|missing)", text):
        function = re.search(r"(?m)^def +step\b", code) or re.search(r"(?m)^def +search\b", code)
        line = function and code.count("\n", 0, function.start()) + 1
    text = _FOR_A_TERMINAL.sub("", text)
    return Fault(f"Line {line}: it {text}" if line else f"It {text}", advice, line)
