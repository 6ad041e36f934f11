"""The row that declares an option. Flags, settings, limits and forms are all made from it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Any, TypeVar

from maze_shared.errors import BadOption
from maze_shared.options.sources import Source

T = TypeVar("T")


@dataclass(frozen=True)
class Option:
    """All that is known about one option."""

    label: str  # its name on a form, and in a sentence for a player
    parse: Callable[[str], Any]  # its ValueError says what would have been right
    metavar: str = ""  # a flag with none is a switch
    help: str = ""  # an option with none has no flag
    _: KW_ONLY
    # How everyone is shown a value, or None if it is a secret. There is no default on purpose.
    public: Callable[[Any], Any] | None
    # If a value is too much for a guest's room, this gives the most that is allowed, in words.
    guest_limit: Callable[[Any], str | None] | None = None
    # For an option that can name a file: the parser of a value that was sent to a server.
    parse_sent: Callable[[str], Any] | None = None
    # For an option that shapes the course: the sources that it goes with.
    sources: tuple[type[Source], ...] = ()
    excludes: tuple[str, ...] = ()  # other options that it overrules, whatever the source
    implies: tuple[str, ...] = ()  # other options that make no difference beside it
    choices: Mapping[Any, str] = field(default_factory=dict)  # what a form offers, with the words
    example: str = ""  # of a value that may be typed into a form, if any other is allowed
    off_flag: str = ""  # for a switch that is on by default, the flag that turns it off
    main: bool = False  # a form and the help show it before the rest
    names: Collection[str] = ()  # the values that a shell completes

    def default(self, value: T) -> T:
        """The dataclass field that holds this option."""
        return field(default=value, metadata={"option": self})


def rows_of(options: type[Any]) -> dict[str, Option]:
    return {each.name: each.metadata["option"] for each in fields(options) if each.metadata}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def clash_error(one: str, other: str) -> BadOption:
    return BadOption(f"{flag(one)} and {flag(other)} do not go together: drop one", other)


def parsed(name: str, parse: Callable[[str], T], value: object) -> T:
    try:
        return parse(str(value))
    except ValueError as wanted:
        raise BadOption(f"{flag(name)} takes {wanted}", name) from None


def as_is(value: T) -> T:
    return value


def at_most(
    most: int, unit: str = "", measure: Callable[[Any], float] = as_is
) -> Callable[[Any], str | None]:
    """A `guest_limit`."""
    return lambda value: f"{most}{unit}" if measure(value) > most else None
