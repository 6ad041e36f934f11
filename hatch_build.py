"""The optional build step that compiles the server's busiest modules with mypyc."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# All that a step passes through, from the socket to the tick. Nothing that a bot imports is here,
# since `grade --python` loads those modules into another Python. Nor is a mode, since only
# compiled code can subclass a compiled class.
_MODULES = {
    "maze_server/net": "connection fair_share framing inbox message_reader",
    "maze_server/hosting": "admission room_runner scheduler",
    "maze_server/room": "races room roster",
    "maze_server/race": "feed fog live_race",
    "maze_shared/protocol": "codec",
    "maze_shared/rules": "entry pace race step",
}


class Compile(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = Path(tempfile.mkdtemp())
        for package in ("server/maze_server", "shared/maze_shared"):
            shutil.copytree(Path(self.root, package), self._scratch / Path(package).name)
        files = [f"{at}/{name}.py" for at, names in _MODULES.items() for name in names.split()]
        mypyc = [sys.executable, "-m", "mypyc", "--ignore-missing-imports", *files]
        subprocess.run(mypyc, cwd=self._scratch, check=True)
        shutil.rmtree(self._scratch / "build")
        for built in self._scratch.rglob("*.pyd" if sys.platform == "win32" else "*.so"):
            build_data["force_include"][str(built)] = built.relative_to(self._scratch).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch)
