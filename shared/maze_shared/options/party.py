"""The rounds of a party, and the words that describe any race to a newcomer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from maze_shared.errors import BadOption
from maze_shared.options.option import flag
from maze_shared.options.race_options import COURSE_OPTIONS, RaceOptions
from maze_shared.protocol.messages import Round
from maze_shared.rules.mode import MINOTAUR, RACE, RUSH


class PartyRound(NamedTuple):
    name: str
    options: dict[str, Any]

    def applied_to(self, usual: RaceOptions) -> RaceOptions:
        """The host's pace, seed, times and house bots hold in every round."""
        own = {name: value for name, value in usual.chosen.items() if name not in _FIXED}
        options = RaceOptions.of({"countdown": _CARD_SECONDS} | self.options | own)
        # A grace that the host did not choose ends as soon as nobody is trying.
        return replace(options, given=options.given - ({"grace"} - own.keys()))


_CARD_SECONDS = 5  # the countdown is long enough to read the round's card
_FIXED = ({*COURSE_OPTIONS} - {"seed", "speed"}) | {"match"}
_SHORT = {"algorithm": "kruskal", "grace": 12, "time_limit": 90}
ROUNDS = (
    PartyRound("Sprint", _SHORT | {"size": (21, 15)}),
    PartyRound("Fog race", _SHORT | {"size": (25, 17), "loops": 0.5, "fog": 3, "speed": 12}),
    PartyRound("Gem rush", {"mode": RUSH}),
    PartyRound("Minotaur", {"mode": MINOTAUR}),
)
FINALES = (
    PartyRound("The big maze", _SHORT | {"size": (39, 21)}),
    PartyRound("Gem hunt", _SHORT | {"size": (25, 17), "loops": 0.5, "gems": 3}),
    PartyRound("The last rush", {"mode": RUSH, "time_limit": 45}),
)


def check_fits_party(settings: Mapping[str, Any]) -> None:
    """Refuse the race and room options that a party's rounds set for themselves."""
    for name, value in settings.items():
        if name in _FIXED and value:
            raise BadOption(f"--party and {flag(name)} do not go together: drop one", name)


def describe_round(options: RaceOptions, name: str = "") -> Round:
    if options.mode == MINOTAUR:
        text = "Grab gems, and keep away from the Minotaur, who hunts half blind and steals them."
        return Round(name or "Minotaur", text)
    if options.mode != RACE:
        text = "The first to reach a gem takes it, and the highest score at the whistle wins."
        return Round(name or "Gem rush", text)
    aim = "Collect every gem, and then reach the star" if options.gems else "Reach the star first"
    kind = "Gem hunt" if options.gems else "Fog race" if options.fog else "Race"
    fog = ", seeing only the walls that are near you" if options.fog else ""
    return Round(name or ("Daily maze" if options.daily else kind), f"{aim}{fog}.")


FINALE_CARDS = [describe_round(RaceOptions.of(each.options), each.name) for each in FINALES]
HUNTERS_CARD = Round(
    "You are the Minotaur", "Run into the others to steal their gems. You see only what is near."
)
