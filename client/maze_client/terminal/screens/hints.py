"""The keys that are worth naming on the bottom line, the most useful first."""

from maze_client.core.state import State
from maze_client.terminal.keys import typed_as
from maze_client.terminal.screens.requests import can_react

Hints = list[tuple[str, str]]


def between_races(state: State, *, solo: bool) -> Hints:
    hints = [
        ("j", "join the race") if state.id is None else ("Enter", "ready"),
        *_for_a_twin(state),
    ]
    if state.lobby.can_wait:
        hints.append(("w", "wait for me"))
    if state.race and state.race.summary and state.race.summary.share and not state.first_seat:
        hints.append(("c", "copy result"))
    if state.lobby.again:
        hints += ("r", "retry with ghost"), ("n", "new maze"), ("+", "bigger")
    elif state.is_host:
        hints.append(("g", "start now"))
    if state.lobby.can_restart:
        hints.append(("e", "start over"))
    if state.has_all_powers:
        hints.append(("o", "options"))
    if state.own and not state.race:
        hints.append(("m", "name, colour"))
    if state.is_host and state.lobby.settings.get("head_starts") and not state.race:
        hints.append(("Tab a", "assist"))
    if state.lobby.settings.get("chat"):
        hints.append(("t", "talk"))
    if state.race and state.race.results and state.race.results.replay:
        hints.append(("p", "replay"))
    hints.append(("b", "tables"))
    if state.race and not solo:
        hints.append(("i", "invite"))
    if state.has_all_powers and not solo:
        hints.append(("Tab x", "kick"))
    return hints


def in_race(state: State, layout: str, *, following: bool, run_by_default: bool) -> Hints:
    me, own, step_keys = state.me, state.own, typed_as("WASD", layout)
    if not me:
        hints = [("Tab", "follow a racer"), ("j", "join the race")]
    elif own and own.place:
        hints = [("Finished!", ""), ("Enter", "✓" if own.keep else "race again")]
    else:
        plain_keys, shifted = ("run", "step") if run_by_default else ("step", "run")
        hints = [*_for_a_twin(state), (f"arrows/{step_keys}", plain_keys), ("+Shift", shifted)]
        hints += ("r", f"always {shifted}"), ("u", "undo")
    if own and own.lantern:
        hints.append(("l", "lantern"))
    if own and own.place:
        hints.append(("Tab", "follow"))
    if can_react(state):
        hints.append(("1-4", "react"))
    if me or following:
        hints.append((typed_as("z", layout), "zoom"))
    if state.has_all_powers:
        hints += ("e", "end the race"), ("Tab x" if me else "x", "kick")
    return hints


def _for_a_twin(state: State) -> Hints:
    return [("c", f"take over {first.name}")] if (first := state.first_seat) else []
