"""The rows on how close and fair races are, with modelled players on a virtual clock."""

from concurrent.futures import ProcessPoolExecutor
from statistics import fmean, median

from maze_shared.protocol import messages as m
from tests.benchmarks import processes
from tests.benchmarks.report import Line
from tests.support.modelled import AVERAGE, CHILD, FAST, GOOD, SIX, Evening

_WARM_UP = 3  # races, from which the room learns everyone's speed
_FASTEST, _CHILD = 1, len(SIX)  # their ids
_HEAD_STARTS = {"head_starts": True}
_PARTS = 4  # of each row's rounds, which run side by side in rooms of their own


def _in_parts(job, rounds, *arguments, **options):
    with ProcessPoolExecutor(initializer=processes.unpin) as pool:
        parts = [
            pool.submit(job, seed, max(rounds // _PARTS, 1), *arguments, **options)
            for seed in range(1, _PARTS + 1)
        ]
        return [each for part in parts for each in part.result()]


def _rounds(seed, rounds, **options):
    """Each round as its entries by id, cut down to what can be sent between processes."""
    races = Evening(seed=seed, **options).play(_WARM_UP + rounds)[_WARM_UP:]
    fields = ("place", "time_ms", "score", "catches")
    return [
        {
            id: {name: getattr(entry, name) for name in fields} | {"minotaur": entry.role.hunts}
            for id, entry in race.entries.items()
        }
        for race in races
    ]


def _share(work, measure, flags, *, least=None, most=None):
    share = 100 * fmean(flags)
    goal = f"at least {least}%" if least else f"at most {most}%" if most else ""
    met = share >= least if least else share <= most if most else None
    return Line(work, measure, goal, f"{share:.0f}%", met)


def _wins(rounds, id):
    return [each[id]["place"] == 1 for each in rounds]


def with_head_starts(effort):
    lines = []
    for work, fog, finishes in (("head starts", 0, 90), ("head starts, fog 3", 3, 75)):
        rounds = _in_parts(_rounds, effort.modelled, room=_HEAD_STARTS, fog=fog)
        times = [sorted(filter(None, (row["time_ms"] for row in r.values()))) for r in rounds]
        gap = median(each[1] - each[0] for each in times if each[1:]) / 1000
        home = [each[_CHILD]["time_ms"] is not None for each in rounds]
        lines += [
            _share(work, "the fastest wins", _wins(rounds, _FASTEST), most=50),
            _share(work, "the child finishes", home, least=finishes),
            _share(work, "the child wins", _wins(rounds, _CHILD), least=1),
            Line(work, "first to second, median", *_gap(gap, judged=not fog)),
        ]
    for id, skill in ((1, FAST), (2, GOOD)):
        honest = fmean(_in_parts(_match_points, effort.modelled // 2, id, None))
        sly = max(fmean(_in_parts(_match_points, effort.modelled // 2, id, n)) for n in (1, 2))
        figure = f"{sly:.1f}, against {honest:.1f}"
        work = f"a {skill.name} player who dawdles once"
        lines.append(Line(work, "points in a match of 5", "no more", figure, sly <= honest))
    return lines


def _gap(seconds, *, judged):
    return (
        ("under 1.5 s", f"{seconds:.1f} s", seconds < 1.5) if judged else ("", f"{seconds:.1f} s")
    )


def _match_points(seed, matches, id, dawdles_in):
    points = []
    for number in range(matches):
        evening = Evening(seed=1000 * seed + number, room=_HEAD_STARTS | {"match": 5})
        evening.players[id - 1].dawdles_in = dawdles_in
        evening.play(5)
        points.append(next(row.points for row in evening.tables[-1].table if row.id == id))
    return points


def in_the_modes(effort):
    rush = _in_parts(_rounds, effort.modelled, room=_HEAD_STARTS, mode="rush")
    hunts = _in_parts(_rounds, effort.modelled, room=_HEAD_STARTS, mode="minotaur")
    caught = [{id: r["catches"] for id, r in each.items() if not r["minotaur"]} for each in hunts]
    totals = [sum(each.values()) for each in caught]
    most = max(sum(each.get(id, 0) for each in caught) for id in range(1, _CHILD + 1)) / sum(totals)
    return [
        _share("rush, head starts", "the fastest wins", _wins(rush, _FASTEST), most=55),
        _share("rush", "the child scores", [r[_CHILD]["score"] > 0 for r in rush], least=95),
        Line(
            "Minotaur",
            "catches, median",
            "3 to 12",
            f"{median(totals):g}",
            3 <= median(totals) <= 12,
        ),
        _share("Minotaur", "rounds with 3 to 12 catches", [3 <= n <= 12 for n in totals]),
        _share("Minotaur", "catches of the most caught, in all", [most], most=50),
        _share(
            "Minotaur",
            "rounds in which one racer had over half",
            [2 * max(each.values()) > sum(each.values()) for each in caught],
        ),
    ]


def far_and_near(effort):
    """Six equal players, of whom three are at 180 ms."""
    lines, twins = [], {"skills": (GOOD,) * 6, "pings": (180, 0) * 3}
    for mode in ("rush", "minotaur"):
        rounds = _in_parts(_rounds, effort.modelled, mode=mode, **twins)
        for hunts, side in ((False, mode), (True, "minotaur, as the hunter"))[
            : 1 + (mode != "rush")
        ]:
            rows = [(id % 2, row) for each in rounds for id, row in each.items()]
            far, near = (
                fmean(row["score"] for at, row in rows if (at, row["minotaur"]) == (odd, hunts))
                for odd in (1, 0)
            )
            lines.append(_share(side, "score at 180 ms ÷ at 0", [far / near], least=90))
    return lines


def whole_parties(effort):
    parties = _in_parts(_parties, effort.modelled)
    idle = max(seconds for _, seconds in parties)
    return [
        _share("a party", "the fastest wins", [won for won, _ in parties], most=60),
        Line(
            "a party",
            "from a finish to the results, worst",
            "at most 20 s",
            f"{idle:.0f} s",
            idle <= 20,
        ),
    ]


def _parties(seed, parties):
    found = []
    for number in range(parties):
        evening = Evening(seed=1000 * seed + number, room={"party": True})
        races = evening.play(5)
        idle_ms = max(race.ended_ms - (race.mode.won_ms or race.ended_ms) for race in races)
        (own,) = (row for row in evening.tables[-1].table if row.id == _FASTEST)
        found.append((own.place == 1, idle_ms / 1000))
    return found


def _expeditions(seed, rounds, skills, teams):
    """Each as the team and the gems taken of each racer, and the teams that won it.

    The teams are shuffled once the room knows everyone's speed.
    """
    evening = Evening(skills, seed=seed, room={"teams": teams})
    host = evening.players[0]
    evening.make_host(host)
    evening.play(_WARM_UP)
    evening.receive(host, m.Shuffle())
    evening.receive(host, m.Configure({"mode": "expedition"}))
    return [
        (
            {id: (entry.team, entry.gems_taken) for id, entry in race.entries.items()},
            {entry.team for entry in race.winners()},
        )
        for race in evening.play(rounds)
    ]


def _team_is_quicker(seed, rounds):
    """Both evenings draw the same mazes, and nobody has a head start."""

    def times(skills):
        evening = Evening(skills, seed=seed, mode="expedition")
        evening.use_seeds(seed)
        return [race.mode.won_ms or 2**53 for race in evening.play(rounds)]

    pairs = zip(times((GOOD, AVERAGE, CHILD)), times((FAST,)), strict=True)
    return [team < alone for team, alone in pairs]


def in_teams(effort):
    even = _in_parts(_expeditions, effort.modelled, SIX, 2)
    with_child = [racers[_CHILD][0] in won for racers, won in even]
    stronger = with_child if fmean(with_child) > 0.5 else [not won for won in with_child]
    child_took = [racers[_CHILD][1] > 0 for racers, _ in even]
    uneven = _in_parts(_expeditions, effort.modelled, (GOOD,) * 5, 2)
    larger_won = [sum(team in won for team, _ in racers.values()) == 3 for racers, won in uneven]
    quicker = _in_parts(_team_is_quicker, effort.modelled)
    return [
        _share("an expedition of 3 against 3", "the stronger team wins", stronger, most=60),
        _share("an expedition of 3 against 2", "the larger team wins", larger_won, most=65),
        _share("the child in a team of 3", "takes a gem", child_took, least=80),
        _share("a team of 3 against the fast player", "the team is quicker", quicker, least=80),
    ]
