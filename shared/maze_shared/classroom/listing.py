"""The files in a folder or a zip, listed without being read. Links are not followed."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

# For one student.
MOST_FILES = 1000
MOST_MIB = 20
MOST_FOLDERS_DEEP = 12
MOST_ZIPS_DEEP = 3
# Why a file is passed over.
JUNK = "is hidden, or was made by a tool"
LINK = "is a link, and links are not followed"
_EMPTY = "is an empty folder"

_MOST_BYTES = MOST_MIB * 2**20
_DEEPEST_FOLDER_SEEN = 50  # in a zip, whose names may have thousands of parts
_NAME_IS_UTF_8 = 0x800  # among the flags of a zip's member
_MADE_BY_TOOLS = {"__macosx", "__pycache__", "venv", "site-packages", "thumbs.db", "desktop.ini"}
_TEACHERS_KINDS = (".md", ".csv", ".tsv", ".json", ".xlsx", ".mazereplay")
_TEACHERS_NAMES = ("readme", "licen", "index.htm", "requirements")
_UNREADABLE = OSError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError


class Refused(Exception):
    """Why one student's files cannot be used. It goes on from the student's name."""


class Item(NamedTuple):
    """A file that has been listed, and can be read."""

    parts: tuple[str, ...]  # of its path, within what is being listed
    shown: str  # its whole path, for a person
    size: int = 0
    opener: Callable[[], bytes] = bytes
    passed_over: str | None = None  # why it is not to be read
    changed: int = 0  # a time or a checksum, which differs once the file does
    order: int = 0  # of being handed in, where the course system says

    @property
    def is_the_teachers(self) -> bool:
        """Whether a file at the top of a class is about it, and is no hand-in."""
        name = self.name.lower()
        about = name.startswith(_TEACHERS_NAMES) and not name.endswith((".py", ".ipynb"))
        return len(self.parts) == 1 and (about or name.endswith(_TEACHERS_KINDS))

    @property
    def leaves_its_folder_at_once(self) -> bool:
        return self.parts[0] == ".."

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read(self) -> bytes:
        try:
            return self.opener()
        except _UNREADABLE as error:
            why = error.strerror if isinstance(error, OSError) else "it is damaged or encrypted"
            raise Refused(f"handed in {self.name}, which cannot be read: {why}") from None


def _is_junk(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name.lower() in _MADE_BY_TOOLS


def file_item(path: Path) -> Item:
    found = path.stat()
    return Item((path.name,), str(path), found.st_size, path.read_bytes, None, found.st_mtime_ns)


def in_folder(folder: Path, above: tuple[str, ...] = ()) -> Iterator[Item]:
    """A folder that is empty, unreadable or too deep is an item itself."""
    why = _EMPTY
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        entries = []
        why = f"cannot be read: {error.strerror}"
    if above and (not entries or len(above) > MOST_FOLDERS_DEEP):
        yield Item((*above, ""), str(folder), passed_over=why)
        return
    for entry in entries:
        parts = *above, entry.name
        if _is_junk(entry.name):
            yield Item(parts, entry.path, passed_over=JUNK)
        elif entry.is_dir(follow_symlinks=False):
            yield from in_folder(Path(entry.path), parts)
        elif entry.is_file(follow_symlinks=False):
            yield file_item(Path(entry.path))._replace(parts=parts)
        else:
            yield Item(parts, entry.path, passed_over=LINK)


def in_zip(file: Path | IO[bytes], shown: str) -> list[Item]:
    try:
        archive = zipfile.ZipFile(file)
    except _UNREADABLE:
        raise Refused(f"handed in {Path(shown).name}, which is not a whole zip file") from None
    items: dict[tuple[str, ...], Item] = {}
    folders = set()
    for info in archive.infolist():
        name = _real_name(info).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if name.startswith("/") or name[1:3] == ":/":
            parts = "..", *parts
        junk = next((index for index, part in enumerate(parts) if _is_junk(part)), None)
        if junk is not None:
            parts = parts[: junk + 1]
            items[parts] = Item(parts, f"{shown}/{'/'.join(parts)}", passed_over=JUNK)
        elif name.endswith("/"):
            folders.add(parts)
        elif parts:
            link = LINK if stat.S_ISLNK(info.external_attr >> 16) else None
            read = partial(_read_member, archive, info)
            items[parts] = Item(parts, f"{shown}/{name}", info.file_size, read, link, info.CRC)
    holding_something = {
        parts[:depth]
        for parts in (*items, *folders)
        for depth in range(min(len(parts), _DEEPEST_FOLDER_SEEN))
    }
    for parts in folders - holding_something - {()}:
        items[*parts, ""] = Item((*parts, ""), f"{shown}/{'/'.join(parts)}", passed_over=_EMPTY)
    return [items[parts] for parts in sorted(items)]


def _real_name(info: zipfile.ZipInfo) -> str:
    """A Mac writes UTF-8 without the flag that says so, and `zipfile` then reads it as cp437."""
    if not info.flag_bits & _NAME_IS_UTF_8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    # With these methods `zipfile` unpacks no more than it is asked for, whatever the file claims.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise OSError(0, "it is compressed in an unusual way, so zip it again")
    with archive.open(info) as member:
        return member.read(info.file_size + 1)


def with_zips_opened(items: list[Item]) -> list[Item]:
    """One student's files. Raises if they are past a limit, before the rest are unpacked."""
    found: list[Item] = []
    waiting = [(item, 0) for item in items]  # each with the number of zips that it is inside
    size = 0
    while waiting:
        if len(found) + len(waiting) > MOST_FILES:
            raise Refused(f"handed in more than {MOST_FILES:,} files")
        item, depth = waiting.pop(0)
        is_zip = item.name.lower().endswith(".zip") and not item.passed_over
        if any(part == ".." or part[1:2] == ":" for part in item.parts):
            raise Refused(f"handed in a path that leaves its folder: {item.shown}")
        if len(item.parts) > MOST_FOLDERS_DEEP:
            raise Refused(f"handed in folders more than {MOST_FOLDERS_DEEP} deep")
        may_be_code = depth > 0 or is_zip or item.name.endswith(".py")
        if item.size > _MOST_BYTES and not may_be_code:  # such as a video
            item = item._replace(passed_over=f"is over {MOST_MIB} MiB")
        size += 0 if item.passed_over else item.size
        if size > _MOST_BYTES:
            raise Refused(f"handed in more than {MOST_MIB} MiB")
        if not is_zip:
            found.append(item)
        elif depth >= MOST_ZIPS_DEEP:
            raise Refused(f"handed in zips more than {MOST_ZIPS_DEEP} deep")
        else:
            try:
                inside = in_zip(io.BytesIO(item.read()), item.shown)
            except Refused:
                found.append(item._replace(passed_over="is not a whole zip file"))
                continue
            for inner in inside:
                parts = item.parts[:-1] + inner.parts
                waiting.append((inner._replace(parts=parts, order=item.order), depth + 1))
    return found
