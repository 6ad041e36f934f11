"""Where data is kept, and writing a file so that a failure leaves the old one whole."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def write_atomically(path: Path, data: bytes) -> None:
    """Only its owner can read the new file."""
    if not path.parent.is_dir():
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        sync_folder(path.parent.parent)
    handle, scratch = tempfile.mkstemp(".part", ".", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """A file's new name is safe from a power cut only once its folder has been synced."""
    with suppress(OSError):  # Windows cannot open a folder, and some file systems cannot sync one
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def default_folder() -> Path:
    """Where results are kept unless --data says otherwise."""
    return platformdirs.user_data_path("maze-race", appauthor=False)
