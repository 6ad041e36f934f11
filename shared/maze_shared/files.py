"""Where data is kept, and writing a file so that a failure leaves the old one whole."""

import os
import tempfile
from pathlib import Path

import platformdirs


def write_atomically(path: Path, data: bytes) -> None:
    """Only its owner can read the new file."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    handle, scratch = tempfile.mkstemp(".part", ".", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(handle)
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)


def default_folder() -> Path:
    """Where results are kept unless --data says otherwise."""
    return platformdirs.user_data_path("maze-race", appauthor=False)
