"""The keys that are worth naming on the bottom line, the most useful first."""

from maze_client.core.session import Session
from maze_client.core.state import State
from maze_client.ui.keys import typed_as

Hints = list[tuple[str, str]]


def between_races(state: State, session: Session, *, solo: bool) -> Hints:
    hints = []
    if state.id is not None:
        hints.append(("Enter", "ready"))
    if session.may_choose_next_race:
        hints += ("r", "retry with ghost"), ("n", "new maze"), ("+", "bigger")
    elif state.is_host:
        hints.append(("g", "start now"))
    if state.is_host and state.offers("configure"):
        hints.append(("o", "options"))
    if state.settings.get("chat"):
        hints.append(("t", "talk"))
    if state.race and state.race.results and state.race.results.replay:
        hints.append(("p", "replay"))
    if state.offers("players"):
        hints.append(("b", "best players"))
    if state.race and not solo:
        hints.append(("i", "invite"))
    if state.is_host and not solo:
        hints.append(("Tab x", "kick"))
    return hints


def in_race(state: State, session: Session, layout: str, *, run_by_default: bool) -> Hints:
    me, step_keys = state.me, typed_as("WASD", layout)
    if not me:
        hints = [("Tab", "follow a racer")]
    elif me.racer.finished:
        hints = [("Finished!", ""), ("Enter", "✓" if session.wants_race else "race again")]
    else:
        plain_keys, shifted = ("run", "step") if run_by_default else ("step", "run")
        hints = [(f"arrows/{step_keys}", plain_keys), ("+Shift", shifted)]
        hints += ("r", f"always {shifted}"), ("u", "undo")
    if me or session.chosen is not None:
        hints.append((typed_as("z", layout), "zoom"))
    if state.is_host:
        hints += ("e", "end the race"), ("Tab x" if me else "x", "kick")
    return hints
