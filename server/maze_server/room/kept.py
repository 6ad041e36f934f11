"""What a room needs to open again as it was. A later release must be able to read it.

It is never compiled, since msgspec decodes by the annotations, and mypyc loses them.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from maze_server.match.match import KeptMatch
from maze_server.people.entrance import KeptPeople
from maze_server.settings.room_settings import KeptSettings


class KeptRaces(Struct):
    """How far a room's races have got."""

    started: int
    match: KeptMatch | None
    programme: Mapping[str, Any]


class KeptRoom(Struct):
    """The whole room, but for a race under way."""

    settings: KeptSettings
    people: KeptPeople
    races: KeptRaces
