"""The awards at the end of a match: for each person, something true and kind of their races."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from maze_server.game.outcome import Showing
from maze_shared.formatting import count, ordinal
from maze_shared.protocol.messages import Award

_PHOTO_FINISH_MS = 500


@dataclass(slots=True)
class Feats:
    """What one racer has done over a match."""

    sums: Counter[str] = field(default_factory=Counter)
    places: list[int] = field(default_factory=list)  # in each race in which it stepped
    longest_detour: int = 0  # in steps
    closest_ms: int | None = None  # to another finisher


def note_feats(showings: Sequence[Showing], feats: Mapping[int, Feats]) -> None:
    """`feats` has those of the entries that count, by id."""
    place, rank_before = 0, None
    for index, (entry, rank, route, left, _) in enumerate(showings, 1):
        place, rank_before = place if rank == rank_before else index, rank
        if not (own := feats.get(entry.id)):
            continue
        own.sums.update(races=1, steps=entry.seq, gems=entry.gems_taken)
        if not entry.seq:
            continue
        own.places.append(place)
        finished = entry.time_ms is not None
        own.sums.update(finishes=finished, perfect=finished and entry.seq == route)
        won = entry.place == 1 and entry.score != 0
        own.sums.update(wins=won, catches=entry.catches if entry.minotaur else 0)
        if entry.score is None:
            own.sums.update(gained=max(route - left, 0))
            own.longest_detour = max(own.longest_detour, entry.seq - (route - left))
        elif not (entry.minotaur or entry.catches) and any(s.entry.minotaur for s in showings):
            own.sums.update(escapes=1)
    times = [(s.entry.id, s.entry.time_ms) for s in showings if s.entry.time_ms is not None]
    for (one, sooner), (other, later) in pairwise(times):
        for own in filter(None, (feats.get(one), feats.get(other))):
            gap = later - sooner
            own.closest_ms = gap if own.closest_ms is None else min(own.closest_ms, gap)


class _Kind(NamedTuple):
    title: str
    measure: Callable[[Feats], float]  # above 0 if it has been earned, and more is better
    words: Callable[[Feats], str]
    best_only: bool = False  # whether the title says that nobody did better


def _sum(title: str, name: str, sentence: str, thing: str, *, best_only: bool = False) -> _Kind:
    return _Kind(
        title,
        lambda feats: feats.sums[name],
        lambda feats: sentence.format(count(feats.sums[name], thing)),
        best_only,
    )


def _closeness(feats: Feats) -> float:
    return 0 if feats.closest_ms is None else _PHOTO_FINISH_MS - feats.closest_ms


def _photo_finish(feats: Feats) -> str:
    gap = f"{(feats.closest_ms or 0) / 1000:.2f} s"
    return f"Crossed the line {'level with' if gap == '0.00 s' else f'{gap} from'} a rival."


# The rarest first.
_KINDS = (
    _sum("Mighty Minotaur", "catches", "Caught someone {} as the Minotaur.", "time"),
    _sum("Lantern bearer", "lanterns", "Lit the way home for {}.", "racer"),
    _Kind(
        "Most improved",
        lambda feats: feats.places[0] - feats.places[-1] if feats.places else 0,
        lambda feats: (
            f"Came {ordinal(feats.places[0])} in their first race,"
            f" and {ordinal(feats.places[-1])} in their last."
        ),
        best_only=True,
    ),
    _Kind(
        "Photo finish",
        _closeness,
        _photo_finish,
    ),
    _Kind(
        "Longest detour",
        lambda feats: feats.longest_detour,
        lambda feats: f"Went exploring for {count(feats.longest_detour, 'step')} in one race.",
        best_only=True,
    ),
    _sum("Front runner", "wins", "Won {}.", "round"),
    _sum("Escape artist", "escapes", "Kept away from the Minotaur for {}, start to end.", "round"),
    _sum("Gem collector", "gems", "Picked up {}.", "gem"),
    _sum("Perfect line", "perfect", "Ran {} without one wasted step.", "race"),
    _sum("Home again", "finishes", "Reached the star in {}.", "race"),
    _sum("Pathfinder", "gained", "Came {} nearer to the star, all told.", "tile"),
    _sum("Busy feet", "steps", "Took {}.", "step"),
    _Kind(
        "Point scorer",
        lambda feats: len(feats.places),
        lambda feats: f"Scored in {count(len(feats.places), 'round')}.",
    ),
)
_FOR_ANYONE = (
    *("Good sport", "Good company", "Maze friend", "Team spirit"),
    *("Friendly face", "One of the gang", "Fellow traveller", "Kindred spirit"),
)


def awards(people: Mapping[str, Feats]) -> dict[str, Award]:
    """By identity. No title is given twice until every one has been tried."""
    given: dict[str, Award] = {}
    waiting = dict(people)
    while earned := dict(_one_of_each(people, waiting)):
        given |= earned
        if len(people) <= len(_FOR_ANYONE):
            break
    for index, (identity, feats) in enumerate(waiting.items()):
        races = feats.sums["races"]
        text = f"Lined up for {count(races, 'race')}." if races else "Came along to the finish."
        given[identity] = Award(_FOR_ANYONE[index % len(_FOR_ANYONE)], text)
    return given


def _one_of_each(
    people: Mapping[str, Feats], waiting: dict[str, Feats]
) -> Iterator[tuple[str, Award]]:
    for title, measure, words, best_only in _KINDS:
        least = max(map(measure, people.values())) if best_only and waiting else 0
        ranked = sorted(waiting, key=lambda identity: -measure(waiting[identity]))
        # In a crowd, several get each title, so that few passes are needed.
        for identity in ranked[: 1 + len(people) // 32]:
            if (value := measure(waiting[identity])) > 0 and value >= least:
                yield identity, Award(title, words(waiting.pop(identity)))
