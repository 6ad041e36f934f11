"""The awards at the end of a match: for each person, something true and kind of their races."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct, field

from maze_server.people.seats import Seat
from maze_shared.formatting import count, ordinal
from maze_shared.protocol.messages import Award
from maze_shared.rules.entry import Result
from maze_shared.rules.mode import Feat, Mode

_PHOTO_FINISH_MS = 500
_CROWD = 32  # each title goes to one more person for every this many, so that few passes are needed

_WIN = Feat("Front runner", "Won {}.", "round")
_GEM = Feat("Gem collector", "Picked up {}.", "gem")
_PERFECT_RUN = Feat("Perfect line", "Ran {} without one wasted step.", "race")
_FINISH = Feat("Home again", "Reached the star in {}.", "race")
_TILE_GAINED = Feat("Pathfinder", "Came {} nearer to the star, all told.", "tile")
_STEP = Feat("Busy feet", "Took {}.", "step")
_EVERYDAY = (_WIN, _GEM, _PERFECT_RUN, _FINISH, _TILE_GAINED, _STEP)  # the rarest first
_FOR_ANYONE = (
    *("Good sport", "Good company", "Maze friend", "Team spirit"),
    *("Friendly face", "One of the gang", "Fellow traveller", "Kindred spirit"),
)


class Doings(Struct):
    """What one racer has done over a match."""

    feats: list[tuple[Feat, int]] = field(default_factory=list)  # with how often it did each
    places: list[int] = field(default_factory=list)  # in each race in which it stepped
    longest_detour: int = 0  # in steps
    closest_ms: int | None = None  # to another finisher

    def times(self, feat: Feat) -> int:
        return dict(self.feats).get(feat, 0)

    def add(self, feats: Mapping[Feat, int]) -> None:
        self.feats = list((Counter(dict(self.feats)) + Counter(feats)).items())


def note_doings(mode: Mode, results: Sequence[Result], doings: Mapping[int, Doings]) -> None:
    """`results` has the best first, and `doings` those of the entries that count, by id."""
    places: dict[tuple[int, int], int] = {}  # by rank, so that ties share one
    for index, result in enumerate(results, 1):
        place = places.setdefault(result.rank, index)
        if own := doings.get(result.entry.id):
            own.places.append(place)
            _note_race(mode, result, own)
    if mode.racers_meet:
        return
    finishers = [result.entry for result in results if result.entry.time_ms is not None]
    for sooner, later in pairwise(finishers):
        gap_ms = (later.time_ms or 0) - (sooner.time_ms or 0)
        for entry in (sooner, later):
            own = doings.get(entry.id)
            if own and (own.closest_ms is None or gap_ms < own.closest_ms):
                own.closest_ms = gap_ms


def _note_race(mode: Mode, result: Result, own: Doings) -> None:
    entry = result.entry
    finished = entry.time_ms is not None
    feats = {
        _WIN: int(entry.place == 1 and mode.won_ms is not None),
        _GEM: entry.gems_taken,
        _PERFECT_RUN: int(finished and not mode.racers_meet and entry.seq == result.route_steps),
        _FINISH: int(finished),
        _STEP: entry.seq,
    }
    if not mode.racers_meet:
        feats[_TILE_GAINED] = max(result.steps_gained, 0)
        own.longest_detour = max(own.longest_detour, entry.seq - result.steps_gained)
    own.add({**feats, **mode.feats(result)})


class _Kind(NamedTuple):
    """One award, and how it is earned."""

    title: str
    measure: Callable[[Doings], float]  # above 0 if it has been earned, and more is better
    words: Callable[[Doings], str]
    best_only: bool = False  # whether the title says that nobody did better
    for_winners: bool = True  # a consolation is not for anyone who won a race


def _kind_of(feat: Feat, *, best_only: bool = False) -> _Kind:
    def words(own: Doings) -> str:
        return feat.sentence.format(count(own.times(feat), feat.unit))

    return _Kind(feat.title, lambda own: own.times(feat), words, best_only)


def _improvement(own: Doings) -> str:
    first = ordinal(own.places[0])
    return f"Came {first} in their first race, and {ordinal(own.places[-1])} in their last."


def _closeness(own: Doings) -> float:
    return 0 if own.closest_ms is None else _PHOTO_FINISH_MS - own.closest_ms


def _photo_finish(own: Doings) -> str:
    seconds = round((own.closest_ms or 0) / 1000, 2)
    gap = f"{seconds:.2f} s from" if seconds else "level with"
    return f"Crossed the line {gap} a rival."


def _detour(own: Doings) -> str:
    return f"Went exploring for {count(own.longest_detour, 'step')} in one race."


_COMPARISONS = (
    _Kind("Most improved", lambda own: own.places[0] - own.places[-1], _improvement, True),
    _Kind("Photo finish", _closeness, _photo_finish),
    _Kind("Longest detour", lambda own: own.longest_detour, _detour, True, for_winners=False),
)


def awards(people: Mapping[Seat, Doings]) -> dict[Seat, Award]:
    """Each of them has stepped. No title is given twice until every one has been tried."""
    done = dict.fromkeys(feat for own in people.values() for feat, _ in own.feats)
    kinds = [
        _kind_of(_WIN, best_only=True),
        *(_kind_of(feat) for feat in sorted(done) if feat not in _EVERYDAY),
        *_COMPARISONS,
        *map(_kind_of, _EVERYDAY[1:]),
    ]
    given: dict[Seat, Award] = {}
    waiting = dict(people)
    while earned := dict(_one_of_each(kinds, people, waiting)):
        given |= earned
        if len(people) <= len(_FOR_ANYONE):
            break
    for index, (seat, own) in enumerate(waiting.items()):
        title = _FOR_ANYONE[index % len(_FOR_ANYONE)]
        given[seat] = Award(title, f"Scored in {count(len(own.places), 'round')}.")
    return given


def _one_of_each(
    kinds: Sequence[_Kind], people: Mapping[Seat, Doings], waiting: dict[Seat, Doings]
) -> Iterator[tuple[Seat, Award]]:
    """It takes those who get an award out of `waiting`."""
    for kind in kinds:
        least = max(map(kind.measure, people.values())) if kind.best_only and waiting else 0
        ranked = sorted(waiting, key=lambda seat: -kind.measure(waiting[seat]))
        for seat in ranked[: 1 + len(people) // _CROWD]:
            value = kind.measure(waiting[seat])
            suits = kind.for_winners or not waiting[seat].times(_WIN)
            if suits and value > 0 and value >= least:
                yield seat, Award(kind.title, kind.words(waiting.pop(seat)))
