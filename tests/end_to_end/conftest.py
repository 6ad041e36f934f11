import pytest

from tests.support.servers import UNHURRIED
from tests.support.terminal import Terminal


@pytest.fixture
def client(stack, tmp_path):
    """Start a terminal. Each name has a computer of its own, unless `computer` says whose it is."""

    def start(*args, computer=None, env=(), **more):
        name = args[args.index("--name") + 1] if "--name" in args else "nobody"
        env = {"XDG_STATE_HOME": str(tmp_path / f"state of {computer or name}"), **dict(env)}
        limits = UNHURRIED if "--solo" in args else None
        return stack.enter_context(Terminal("maze-client", *args, env=env, limits=limits, **more))

    return start
