"""The rows that put a server under load, beside Colyseus where it has the same job."""

import operator
from dataclasses import replace
from statistics import median

from maze_shared.rules import pace
from tests.benchmarks import load, peer
from tests.benchmarks.load import Work
from tests.benchmarks.ours import OurRacer
from tests.benchmarks.report import Line, median_ratio

THOUSAND = Work("one room of 1,000", rooms=1, seats=1000)

_MEASURES = {
    "cpu": ("CPU", "{:.2f} of a core"),
    "load_cpu": ("CPU of the load itself", "{:.2f} of a core"),
    "megabytes": ("memory", "{:.0f} MB"),
    "ticks": ("ticks a second", "{:.1f}"),
    "kilobytes": ("bytes a client", "{:.1f} kB/s"),
    "reveals": ("reveals a racer", "{:.1f} a second"),
    "p99_ms": ("step to acknowledgement, p99", "{:.0f} ms"),
    "worst_ms": ("step to acknowledgement, worst", "{:.0f} ms"),
    "join_seconds": ("all joined", "{:.1f} s"),
}
_BOUNDS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


class Contest:
    """The same work given to each side in turn, round after round."""

    def __init__(self, work, effort, *, with_peer=True):
        self._work = work
        self._ours, self._peers = [], []
        sides = [(OurRacer, self._ours)]
        if with_peer and peer.install():
            sides.append((peer.PeerRacer, self._peers))
        for _ in range(effort.rounds):
            for side, runs in sides:
                runs.append(load.run(side, work, effort.seconds))
            sides.reverse()

    def figure(self, name, over_rounds=median):
        """A line without a goal."""
        measure, form = _MEASURES[name]
        ours, peers = self._values(name)
        figure = form.format(over_rounds(ours))
        if peers:
            figure += f" (Colyseus {form.format(over_rounds(peers))})"
        return Line(self._work.title, measure, "", figure)

    def bounded(self, name, bound, limit, over_rounds=median):
        met = _BOUNDS[bound](over_rounds(self._values(name)[0]), limit)
        goal = f"{bound} {_MEASURES[name][1].format(limit)}"
        return self.figure(name, over_rounds)._replace(goal=goal, met=met)

    def compared(self, name, most):
        line = self.figure(name)._replace(goal=f"at most {most} × Colyseus")
        if not self._peers:
            return line._replace(figure=f"{line.figure} (Colyseus skipped)")
        ratio = median_ratio(*self._values(name))
        return line._replace(figure=f"{ratio:.2f} ×: {line.figure}", met=ratio <= most)

    def _values(self, name):
        return [[getattr(run, name) for run in runs] for runs in (self._ours, self._peers)]


def _everyday(work, effort):
    contest = Contest(work, effort)
    return [
        contest.compared("cpu", 0.75 if pace.__file__.endswith(".py") else 0.6),
        contest.compared("megabytes", 0.65),
        contest.bounded("ticks", "at least", 19),
        contest.bounded("p99_ms", "under", 80),
    ]


def fifty_rooms(effort):
    return _everyday(Work("50 rooms of 8", rooms=50, seats=8), effort)


def _against(work, usual, most, effort):
    """The CPU of some work, beside that of the usual work in the same minutes."""
    runs = [
        [load.run(OurRacer, each, effort.seconds) for each in (work, usual)]
        for _ in range(effort.rounds)
    ]
    ours, others = ([run.cpu for run in side] for side in zip(*runs, strict=True))
    ratio = median_ratio(ours, others)
    figure = f"{ratio:.2f} ×: {median(ours):.2f} of a core, against {median(others):.2f}"
    ticks = median(run.ticks for run, _ in runs)
    return [
        Line(work.title, "CPU", f"at most {most} × {usual.title}", figure, ratio <= most),
        Line(work.title, "ticks a second", "at least 18", f"{ticks:.1f}", ticks >= 18),
        Line(
            work.title,
            "step to acknowledgement, p99",
            "",
            f"{median(r.p99_ms for r, _ in runs):.0f} ms",
        ),
    ]


def fifty_rooms_in_a_rush(effort):
    rush = Work("50 rooms of 8 in a rush", rooms=50, seats=8, size="25x17", mode="rush")
    return _against(rush, Work("a plain race", rooms=50, seats=8), 1.3, effort)


def room_of_200(effort):
    return _everyday(Work("one room of 200", rooms=1, seats=200), effort)


def room_of_1000(effort):
    contest = Contest(THOUSAND, effort)
    return [
        contest.bounded("ticks", "at least", 18),
        contest.bounded("worst_ms", "at most", 1000, over_rounds=max),
        contest.compared("kilobytes", 0.35),
        contest.bounded("join_seconds", "at most", 5),
        contest.figure("cpu"),
        contest.figure("load_cpu"),
    ]


def room_of_2000(effort):
    contest = Contest(Work("one room of 2,000", rooms=1, seats=2000), effort, with_peer=False)
    return [contest.bounded("ticks", "at least", 19), contest.figure("cpu")]


def room_in_fog(effort):
    work = Work("one room of 200 under fog", rooms=1, seats=200, size="101x101", fog=3)
    return _against(work, replace(work, title="the same with no fog", fog=0), 1.6, effort)


def teams_in_fog(effort):
    alone = Work("the same with no teams", rooms=1, seats=200, size="101x101", fog=3)
    return _against(replace(alone, title="200 under fog, in 4 teams", teams=4), alone, 1, effort)
