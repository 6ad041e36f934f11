"""Where the tests keep the built sandbox. Running this builds it, as `make test` does first."""

import os
from pathlib import Path

from maze_shared.classroom.build import built_sandbox

CACHE = Path(__file__).parents[2] / ".venv" / "cache"

if __name__ == "__main__":
    os.environ["XDG_CACHE_HOME"] = str(CACHE)
    built_sandbox(print)
