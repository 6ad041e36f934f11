"""What to do when a program that some tests need is missing."""

import os

import pytest


def skip_or_fail(why):
    if "CI" in os.environ:
        pytest.fail(f"{why}, and in CI nothing may be skipped")
    pytest.skip(why)
