"""Hand-ins from the lab: a folder for each student in the class's own, and who owns each.

The owners and the earlier versions are in a hidden folder, which no reader of hand-ins enters.
"""

import re
import tempfile
import threading
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from maze_server.classroom.messages import HandedIn, HandInWanted
from maze_shared.classroom.hand_ins import LAB_FOLDER, HandInReader, class_items
from maze_shared.classroom.python_text import kinds_of
from maze_shared.errors import CommandError
from maze_shared.files import write_atomically
from maze_shared.names import NAME_COLUMNS, clean_name, name_key, plain

MOST_STUDENTS = 200
MOST_VERSIONS = 100
# A name is also a folder's, on any system, and must not be one that is passed over as a tool's.
_NAME = re.compile(r"[^\W_][^<>:\"/\\|?*]*")
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|venv|thumbs|desktop)(\..*)?|site-packages")


class Declined(Exception):
    """The message tells whoever asked what to change."""


class Taken(Exception):
    """The name is someone else's."""


class _Owned(msgspec.Struct):
    """A student's name, and whose it is."""

    name: str
    owner: str | None  # a player's id, or None once it has been released
    time: str = ""
    versions: int = 0


class HandInFolder:
    """Each method reads or writes files, and may be called from any thread."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._own = folder, folder / LAB_FOLDER
        self._lock = threading.Lock()

    def hand_in(self, wanted: HandInWanted, owner: str) -> HandedIn:
        name = _checked(wanted.name)
        (kind,) = kinds_of(wanted.code, wanted.file)
        with self._lock:
            owners = self._owners()
            owned = owners.get(name_key(name)) or self._new(name, len(owners))
            if owned.owner not in (owner, None):
                raise Taken(name)
            file = self._folder / owned.name / f"{kind}.py"
            data = wanted.code.encode(errors="replace")
            before = file.read_bytes() if file.exists() else None
            if before is not None and before != data:
                self._keep(owned, before)
            if before != data:
                owned.versions += 1
            owned.owner = owner
            owned.time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            self._save(owners | {name_key(name): owned})  # first, or a crash would lock the name
            write_atomically(file, data)
        return _shown(owned)

    def listing(self) -> list[HandedIn]:
        with self._lock:
            return [_shown(owned) for _, owned in sorted(self._owners().items())]

    def release(self, name: str) -> None:
        with self._lock:
            owners = self._owners()
            if not (owned := owners.get(name_key(name))):
                raise Declined("Nobody has handed in under that name.")
            owned.owner = None
            self._save(owners)

    def _new(self, name: str, students: int) -> _Owned:
        if students >= MOST_STUDENTS:
            raise Declined(f"The lab takes hand-ins from {MOST_STUDENTS} students at most.")
        with tempfile.TemporaryDirectory(prefix="maze-") as scratch:
            others = HandInReader(Path(scratch)).read_class(class_items(self._folder))
        names = [*(each.student for each in others), *(p.name for p in self._folder.iterdir())]
        if name_key(name) in map(name_key, names):
            raise Taken(name)
        return _Owned(name, None)

    def _keep(self, owned: _Owned, data: bytes) -> None:
        earlier = self._own / "earlier" / owned.name
        write_atomically(earlier / f"{owned.versions}.py", data)
        (earlier / f"{owned.versions - MOST_VERSIONS}.py").unlink(missing_ok=True)

    def _owners(self) -> dict[str, _Owned]:
        path = self._own / "owners.json"
        try:
            return msgspec.json.decode(path.read_bytes(), type=dict[str, _Owned])
        except FileNotFoundError:
            return {}
        except msgspec.DecodeError as error:
            raise CommandError(f"{path} is damaged ({error})") from None

    def _save(self, owners: dict[str, _Owned]) -> None:
        write_atomically(
            self._own / "owners.json", msgspec.json.format(msgspec.json.encode(owners))
        )


def _checked(typed: str) -> str:
    if not (name := clean_name(typed, "")):
        raise Declined("Type your name first.")
    if name != plain(typed):
        raise Declined(f"A name has {NAME_COLUMNS} letters at most.")
    name = name.rstrip(". ")  # Windows cannot end a folder's name with these
    if not _NAME.fullmatch(name) or _RESERVED.fullmatch(name.lower()):
        raise Declined("That cannot be a folder's name. Use letters, digits and spaces.")
    return name


def _shown(owned: _Owned) -> HandedIn:
    return HandedIn(owned.name, owned.time, owned.versions, owned.owner is None)
