"""The built sandbox, in the user's cache."""

import shutil
from importlib import metadata

import pytest

from maze_shared.classroom import build
from maze_shared.errors import BadInput, CommandError


def test_a_damaged_one_is_never_loaded_and_is_built_again(sandbox, tmp_path, monkeypatch):
    (cache := tmp_path / "maze-race").mkdir()
    for file in sandbox.parent.glob(f"{sandbox.name}*"):
        shutil.copy(file, cache)
    monkeypatch.setattr(build.platformdirs, "user_cache_path", lambda *_, **__: cache)
    built = []
    monkeypatch.setattr(build, "_build_in_a_process", lambda path, tell: built.append(path))
    path = build.built_sandbox(print)
    assert built == []
    with path.open("r+b") as file:
        file.seek(1_000_000)
        file.write(b"damage")
    with pytest.raises(CommandError, match="gone or damaged"):
        build.load_sandbox(path)
    assert [build.built_sandbox(print)] == built
    path.unlink()


def test_without_the_extra_the_line_that_installs_it_is_given(monkeypatch):
    def missing(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", missing)
    with pytest.raises(BadInput, match=r"pip install '\.\[classroom\]'"):
        build.built_sandbox(print)
