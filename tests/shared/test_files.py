"""Writing a file so that a power cut loses nothing."""

import os
import stat

from maze_shared.files import write_atomically


def test_the_file_is_synced_and_then_the_folder_that_names_it(tmp_path, monkeypatch):
    path = tmp_path / "race"
    synced = []

    def note(handle):
        synced.append((stat.S_ISDIR(os.fstat(handle).st_mode), path.exists()))

    monkeypatch.setattr(os, "fsync", note)
    write_atomically(path, b"steps")
    assert (synced, path.read_bytes()) == ([(False, False), (True, True)], b"steps")
