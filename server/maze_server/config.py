"""How one server is set up."""

import hashlib
import re
import secrets
import ssl
from dataclasses import dataclass, field
from pathlib import Path

from maze_shared.files import default_folder
from maze_shared.mazes.course import Course
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.room_options import RoomOptions


@dataclass(frozen=True, repr=False)  # it holds secrets
class Config:
    """What the command line said."""

    factory: CourseFactory
    course: Course  # the first race's, made before listening to prove that the options work
    data: Path | str  # a folder, or a database's URL
    folder: Path | None = None  # with a database, the folder for rooms and for races that wait
    room: RoomOptions = field(default_factory=RoomOptions)  # of the server's own room
    host: str | None = "127.0.0.1"  # None is every interface
    port: int = 0
    min_players: int = 1
    max_players: int = 200
    max_rooms: int = 200
    max_connections: int = 4096
    password: str | None = None
    host_key: str = field(default_factory=secrets.token_urlsafe)
    host_key_is_made_up: bool = False  # if so, it is kept with the room
    tls: ssl.SSLContext | None = None
    behind_proxy: bool = False
    cluster: str | None = None
    public_url: str | None = None
    announce: bool = False  # whether terminals nearby may be told of it
    ssh_port: int | None = None
    ssh_host: str | None = None  # if it is not `host`
    class_path: Path | None = None  # a folder or a zip of hand-ins
    levels_folder: Path | None = None  # if the lab's levels are not the built-in ones
    sandbox: Path | None = None  # the built one, to run those in
    solo: bool = False  # if so, results carry the best time, and settings have no limits

    @property
    def own_folder(self) -> Path:
        return self.data if isinstance(self.data, Path) else self.folder or default_folder()

    @property
    def unsaved_folder(self) -> Path:
        """Where races wait for the store. Each database has its own, whatever its password."""
        if isinstance(self.data, Path):
            return self.data / "unsaved"
        database = re.sub(r"//.*@|\?.*", "", self.data)
        name = f"unsaved-{hashlib.sha256(database.encode()).hexdigest()[:12]}"
        return self.own_folder / name
