"""What a client remembers of its user: a name, looks, servers and recent races."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from maze_shared.files import write_atomically
from maze_shared.names import clean_name, plain
from maze_shared.protocol.limits import KEPT_MS
from maze_shared.protocol.looks import CHARACTERS, COLOURS

_LONGEST_NAME = 64  # columns. The server cuts it further, and says so
_MOST_SERVERS = 4
_MOST_REPLAYS = 9


class RecentReplay(msgspec.Struct, frozen=True):
    """A race that this user saw to its end."""

    id: str
    words: str
    day: str
    server: str = ""  # as --host takes it
    folder: str = ""  # or else the data folder of a game that this client ran itself


def state_folder() -> Path:
    return platformdirs.user_state_path("maze-race", appauthor=False)


class Memory:
    """It lasts as long as its process, and touches no file."""

    def __init__(self) -> None:
        self._notes: dict[str, str] = {}

    def name(self) -> str | None:
        """The last one that was given. With none, a server picks."""
        return plain(self._read("name"), _LONGEST_NAME) or None

    def keep_name(self, name: str | None) -> None:
        if name and clean_name(name, ""):
            self._write("name", plain(name, _LONGEST_NAME))

    def looks(self) -> tuple[int | None, int | None]:
        """The colour and character that were last chosen."""
        with suppress(ValueError):
            colour, character = self._read("looks").split()
            return COLOURS.index(colour), CHARACTERS.index(character)
        return None, None

    def keep_looks(self, colour: int, character: int) -> None:
        self._write("looks", f"{COLOURS[colour]} {CHARACTERS[character]}")

    def servers(self) -> list[str]:
        """As --host takes them, the latest first."""
        return [plain(host) for host in self._read("servers").split()][:_MOST_SERVERS]

    def keep_server(self, host: str) -> None:
        self._write("servers", "\n".join(dict.fromkeys([host, *self.servers()])))

    def replays(self) -> list[RecentReplay]:
        """The latest first."""
        with suppress(ValueError):
            return msgspec.json.decode(self._read("replays"), type=list[RecentReplay])
        return []

    def keep_replay(self, newest: RecentReplay) -> None:
        others = (replay for replay in self.replays() if replay.id != newest.id)
        self._write("replays", msgspec.json.encode([newest, *others][:_MOST_REPLAYS]).decode())

    def room(self) -> tuple[str, str] | None:
        """The server and code of the room that was last left, while it may still be there."""
        words = self._while_kept("room")
        return (words[0], words[1]) if len(words) == 2 else None

    def keep_room(self, host: str, code: str) -> None:
        self._write("room", f"{host} {code} {time.time()}")

    def party(self) -> str:
        """The kind of party that was left unfinished here, while it can still go on."""
        return " ".join(self._while_kept("party"))

    def keep_party(self, kind: str) -> None:
        self._write("party", f"{kind} {time.time()}")

    def _while_kept(self, subject: str) -> list[str]:
        """The words of a note that ends with its time, unless a room would have closed by now."""
        with suppress(ValueError):
            *words, left = plain(self._read(subject)).split()
            if time.time() - float(left) < KEPT_MS / 1000:
                return words
        return []

    def _read(self, subject: str) -> str:
        return self._notes.get(subject, "")

    def _write(self, subject: str, note: str) -> None:
        self._notes[subject] = note


class FileMemory(Memory):
    """In the user's own folder. Where that cannot be written, it lasts for this run."""

    def _read(self, subject: str) -> str:
        with suppress(OSError):
            return super()._read(subject) or self._path(subject).read_text("utf-8", "replace")
        return ""

    def _write(self, subject: str, note: str) -> None:
        try:
            write_atomically(self._path(subject), note.encode())
        except OSError:
            super()._write(subject, note)

    def _path(self, subject: str) -> Path:
        return state_folder() / subject
