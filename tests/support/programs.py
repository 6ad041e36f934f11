"""What to do when a program that some tests need is missing."""

import os

import pytest

from maze_shared.rules import pace


def skip_or_fail(why):
    if "CI" in os.environ:
        pytest.fail(f"{why}, and in CI nothing may be skipped")
    pytest.skip(why)


def skip_if_compiled():
    if not pace.__file__.endswith(".py"):
        pytest.skip("this plants a fault by patching code, which compiled modules do not see")
