"""What a row is given, what it hands back, and how that is printed."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil


class Effort(NamedTuple):
    rounds: int
    seconds: int
    races: int
    modelled: int


class Line(NamedTuple):
    work: str
    measure: str
    goal: str
    figure: str
    met: bool | None = None  # None if there is no goal, or nothing to compare with


class Spoiled(Exception):
    """The work was not done as asked, so its figures would mean nothing."""


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def median_ratio(these, those):
    """Runs that were neighbours in time shared the machine's noise, so divide them first."""
    return median(this / that for this, that in zip(these, those, strict=True))


def table(lines):
    verdicts = {True: "yes", False: "**no**", None: ""}
    rows = [Line._fields, ["---"] * len(Line._fields)]
    rows += [(*line[:-1], verdicts[line.met]) for line in lines]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def hardware():
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    facts = [
        model[1] if model else platform.machine(),
        f"{os.cpu_count()} cores",
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        platform.system(),
        f"Python {platform.python_version()}",
    ]
    if shutil.which("node"):
        facts.append(f"Node {subprocess.check_output(['node', '-v'], text=True).strip()}")
    return f"Hardware: {', '.join(facts)}."
