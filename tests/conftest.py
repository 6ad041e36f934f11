import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test, and no command that one starts, sees the user's data, settings or proxies."""
    for name in list(os.environ):
        ours = name.startswith("MAZE_") and name != "MAZE_CORPUS"
        if ours or name.lower().endswith("_proxy") or name == "NO_COLOR":
            monkeypatch.delenv(name)
    for name in ("HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
