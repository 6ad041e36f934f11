"""Building the sandbox, once for each version, into the user's cache."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
from filelock import FileLock, Timeout

from maze_shared.errors import BadInput, CommandError
from maze_shared.files import write_atomically
from maze_shared.processes import python_environment

if TYPE_CHECKING:
    from wasmtime import Engine
    from wasmtime.component import Component

_PACKAGE = Path(__file__).parents[1]
_SOURCES = """__init__ bots/__init__ bots/failure bots/problem bots/view classroom/__init__
    classroom/advice classroom/guest classroom/program mazes/__init__ mazes/grid rules/__init__
    rules/sight"""
_WORLD = """package maze:race;
world sandbox {
  import reached: func(line: u32, place: string);
  import neighbours: func(x: s32, y: s32) -> string;
  export ask: func(question: string) -> string;
}"""
_STACK_BYTES = 2**21  # the most that wasmtime allows. It is about 800 calls through a C function
_SECONDS_BETWEEN_WORDS = 10


def _new_engine() -> "Engine":
    from wasmtime import Config, Engine

    config = Config()
    config.consume_fuel = True
    config.max_wasm_stack = _STACK_BYTES
    return Engine(config)


def load_sandbox(path: Path) -> "tuple[Engine, Component]":
    """The file is native code, which wasmtime runs unchecked. So its checksum is checked here."""
    from wasmtime import WasmtimeError
    from wasmtime.component import Component

    engine = _new_engine()
    try:
        if _checksum(path) == _checksum_file(path).read_bytes():
            return engine, Component.deserialize_file(engine, str(path))
    except (FileNotFoundError, WasmtimeError):  # as for one from another kind of processor
        pass
    raise CommandError(f"{path} is gone or damaged: start the command again, to build it anew")


def _checksum(path: Path) -> bytes:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return str(checksum).encode()


def _checksum_file(path: Path) -> Path:
    return path.with_suffix(".crc")


def built_sandbox(tell: Callable[[str], None]) -> Path:
    """The file for `Sandbox`. If it has to be built, `tell` is given the progress."""
    path = platformdirs.user_cache_path("maze-race", appauthor=False) / f"sandbox-{_version()}"
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        lock = FileLock(path.with_suffix(".lock"))
        while not _is_usable(path):
            try:
                with lock.acquire(_SECONDS_BETWEEN_WORDS):
                    if not _is_usable(path):
                        _build_in_a_process(path, tell)
                    return path
            except Timeout:
                tell("Waiting for another command, which is building the sandbox...")
    except OSError as error:
        raise CommandError(f"cannot keep the sandbox in {path.parent}: {error.strerror}") from None
    return path


def _version() -> str:
    try:
        tools = [metadata.version(name) for name in ("wasmtime", "componentize-py")]
    except metadata.PackageNotFoundError:
        raise BadInput(
            "hand-ins run in a sandbox, which needs: pip install '.[classroom]' "
            "(it is not made for musl Linux, such as Alpine, or for Windows on ARM)"
        ) from None
    sources = [(_PACKAGE / f"{name}.py").read_text("utf-8") for name in _SOURCES.split()]
    parts = *tools, *sources, _WORLD, platform.machine()
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def _is_usable(path: Path) -> bool:
    try:
        load_sandbox(path)
    except CommandError:
        return False
    return True


def _build_in_a_process(path: Path, tell: Callable[[str], None]) -> None:
    """The compiler cannot be interrupted, but its process can be killed."""
    if path.exists():
        tell(f"{path} is damaged, or is from another machine.")
    tell("Building the sandbox. This takes about a minute, and is done only once.")
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", __name__, scratch, str(path)]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=python_environment()
        ) as process:
            try:
                errors = _wait_for(process, tell)
            finally:
                process.kill()
    if process.returncode:
        cause = errors.strip().rpartition("\n")[2] or "it was killed, perhaps for lack of memory"
        raise CommandError(f"the sandbox could not be built: {cause}")
    tell("The sandbox is ready.")


def _wait_for(process: "subprocess.Popen[str]", tell: Callable[[str], None]) -> str:
    """Return its standard error."""
    seconds = 0
    while True:
        try:
            return process.communicate(timeout=_SECONDS_BETWEEN_WORDS)[1]
        except subprocess.TimeoutExpired:
            seconds += _SECONDS_BETWEEN_WORDS
            tell(f"Still building, after {seconds} s...")


def _build(scratch: Path, path: Path) -> None:
    import componentize_py
    from wasmtime.component import Component

    for name in _SOURCES.split():
        copy = scratch / ("guest.py" if name == "classroom/guest" else f"maze_shared/{name}.py")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(_PACKAGE / f"{name}.py", copy)
    (scratch / "sandbox.wit").write_text(_WORLD, "utf-8")
    os.chdir(scratch)
    words = "componentize-py -q -d sandbox.wit -w sandbox componentize guest -o built"
    sys.argv = words.split()
    componentize_py.script()
    write_atomically(path, bytes(Component.from_file(_new_engine(), "built").serialize()))
    write_atomically(_checksum_file(path), _checksum(path))


if __name__ == "__main__":
    _build(*map(Path, sys.argv[1:]))
