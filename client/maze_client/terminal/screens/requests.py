"""The keys that react, give a lantern, pick a finale, ask for time and assist."""

from maze_client.core.ranking import ranking
from maze_client.core.state import State
from maze_shared.protocol import messages as m
from maze_shared.protocol.looks import REACTIONS


def can_react(state: State) -> bool:
    return bool(state.lobby.settings.get("chat")) and not (state.me and state.me.can_step)


def is_choosing(state: State) -> bool:
    return state.id is not None and state.lobby.chooser == state.id and not state.racing


def request_for(state: State, key: str, chosen: int | None) -> m.Message | None:
    """`chosen` is the racer that was picked with Tab."""
    number = "123456789".find(key) if len(key) == 1 else -1
    if is_choosing(state) and 0 <= number < len(state.lobby.choices or ()):
        return m.Choose(number)
    if 0 <= number < len(REACTIONS) and can_react(state):
        return m.React(number)
    if key == "l" and state.racing and state.own and state.own.lantern:
        behind = [r.player.id for r in ranking(state) if not (r.player.place or r.player.bot)]
        return m.Lantern(chosen or (behind[-1] if behind else 0))
    if key == "w" and state.lobby.can_wait and not state.racing:
        return m.Wait()
    if key == "a" and state.is_host and not state.racing and chosen in state.players:
        return m.Assist(chosen or 0, not state.players[chosen or 0].assisted)
    return None
