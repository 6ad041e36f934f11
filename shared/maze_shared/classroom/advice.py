"""What a beginner can do about an error that Python raised. This runs beside the bot."""

TIE_IN_A_HEAP = (
    "Two entries tie in the heap, so Python compares what comes next in them. Add a tie-breaker, "
    "such as a count that goes up by one for each push: (cost, count, node)."
)
RUNS_ON_LOADING = (
    'This line runs as the file loads. Put it under `if __name__ == "__main__":`, or take it out.'
)
ENDLESS_RECURSION = "A function calls itself without end. It needs a case that returns."
MISSING_RETURN = "Every way through the function must end with a return."
NEEDS_BRACKETS = (
    "A function needs brackets to be called, as in view.exits(). Check too that the value is not "
    "None."
)

_USUAL_MODULES = ("collections", "functools", "heapq", "itertools", "math", "random", "sys", "time")
_CURLY_QUOTES = "‘’“”„"
_ODD_SPACES = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{ZERO WIDTH SPACE}"
_READ_ONLY = (
    'That can be read, but not replaced. To keep a value, write view.memory["name"] = value.'
)
# Python tells these mistakes from others of their class only by its message.
_BY_MESSAGE = {
    "has no setter": _READ_ONLY,
    "Grid.tile_at": 'That needs a point, such as (3, 1). For a step such as "N", the point is '
    'view.exits()["N"].',
    "not callable": "This is a value and not a function, so it takes no brackets.",
    "'method' object": NEEDS_BRACKETS,
    "not subscriptable": NEEDS_BRACKETS,
    "unhashable": "A list cannot be a key, or be in a set. Use a tuple, such as (x, y).",
}
_BY_CLASS = {
    TabError: "This block mixes tabs and spaces. Indent with spaces alone.",
    IndentationError: "Lines in one block start equally far in: four spaces more than the line "
    "with the colon above them.",
    SyntaxError: "Python cannot read this line. Look for a missing colon, bracket or quotation "
    "mark, here or on the line before.",
    UnboundLocalError: "This name is read before it has a value. To keep a value from one step to "
    "the next, put it in view.memory.",
    NameError: "Python does not know this name. Check its spelling and capitals, and that it is "
    'given a value first. A step needs quotation marks, as in "N".',
    AttributeError: "That thing has nothing of this name. Check the spelling and capitals.",
    KeyError: "The dictionary has no such key. Test with `in` first. A way that has a wall is not "
    "in view.exits().",
    IndexError: "The list is shorter than that, or is empty. Positions count from 0.",
    EOFError: "Nobody can type to a bot. Take the input() out.",
    TypeError: "A value here is of the wrong kind. Print each one, to see what it is.",
    ValueError: "A value here is not what the line expects. Print it, to see what it is.",
    ZeroDivisionError: "This line divides by zero. Test the divisor first.",
    RecursionError: ENDLESS_RECURSION,
    ModuleNotFoundError: "Only your own files and Python's library are here, without the parts "
    "that open a window.",
    SystemExit: "Do not end the program. Return the answer from the function.",
    MemoryError: "A list or a set may be growing without end. Keep a set of what has been seen.",
}


def advice_for(error: BaseException, code: str, *, loading: bool) -> str:
    """`code` is the line that raised it, and `loading` says that the file had not yet loaded."""
    if isinstance(error, SyntaxError) and (advice := _for_a_pasted_character(error)):
        return advice
    if loading and _is_for_a_script(error, code):
        return RUNS_ON_LOADING
    if type(error) is NameError and error.name in _USUAL_MODULES:
        return "That is a module. Import it at the top of the file first."
    if isinstance(error, TypeError | AttributeError):
        message = str(error)
        uses_a_heap = any(call in code for call in ("heap", ".put(", ".get()"))
        if "'<' not supported" in message and uses_a_heap:
            return TIE_IN_A_HEAP
        for words, advice in _BY_MESSAGE.items():
            if words in message:
                return advice
    return next((advice for kind, advice in _BY_CLASS.items() if isinstance(error, kind)), "")


def _for_a_pasted_character(error: SyntaxError) -> str:
    """A word processor or a web page puts these in, and they look almost right."""
    line = error.text or ""
    is_about_a_character = str(error.msg).startswith(("invalid character", "unterminated"))
    if is_about_a_character and any(quote in line for quote in _CURLY_QUOTES):
        return "This line has curly quotes, as a word processor makes. Type them again as \" or '."
    if "non-printable" in str(error.msg) and any(space in line for space in _ODD_SPACES):
        return (
            "This line has a no-break space or an unseen one, as a web page makes. Delete its "
            "spaces, and type them again."
        )
    return ""


def _is_for_a_script(error: BaseException, code: str) -> bool:
    """Whether the line wants what its author gives it when they run the file by itself."""
    if isinstance(error, NameError):
        return error.name in ("view", "problem")
    wants_arguments = isinstance(error, IndexError | ValueError) and "argv" in code
    return wants_arguments or isinstance(error, SystemExit | OSError)
