"""What the lobby waits for and what the next race will be, in words."""

from collections.abc import Mapping
from typing import Any

from maze_client import formatting
from maze_client.core.state import State
from maze_shared.options.race_options import RaceOptions


def waiting_for(state: State, now_ms: int) -> str:
    here = [player for player in state.players.values() if player.connected and not player.sits_out]
    late = [player for player in here if not player.ready and not player.idle]
    others = [player.name for player in late if player.id != state.id]
    who = " and ".join(others) if len(others) < 3 else f"{others[0]} and {len(others) - 1} more"
    wanted = state.lobby.min_players
    if state.starts_ms is not None:
        seconds = formatting.seconds_left(state.starts_ms - now_ms)
        return (
            f"Waiting {seconds} s for {who}."
            if others and wanted
            else f"The race starts in {seconds} s."
        )
    if state.settings.get("hold"):
        if state.is_host:
            return "The start is held: press g."
        return (
            "This server waits for its host to start."
            if state.lobby.server_hold
            else "The host will start."
        )
    if len(here) < wanted:
        return f"Waiting for {formatting.count(wanted - len(here), 'racer')}."
    if others:
        return f"Waiting for {who} to be ready."
    if state.own and not state.own.ready:
        return ""
    if wanted > 1:
        return f"The race needs {wanted} racers, not counting house bots."
    return "The race starts soon." if state.own else "Waiting for a racer to be ready."


def next_race(state: State) -> str:
    words = describe_settings(state.settings)
    if state.lobby.fixed_seed:
        words.append("a set maze")
    if state.lobby.rated:
        words.append("rated")
    elif state.lobby.rated is not None and len(state.players) > 1:
        words.append("unrated")
    if match := state.lobby.match:
        words.insert(0, f"race {match.race} of {match.of}")
    return "Next: " + ", ".join(words) if words else ""


def describe_settings(settings: Mapping[str, Any]) -> list[str]:
    """What sets these settings apart from the defaults, after the maze."""
    if not settings:
        return []
    maze = {"file": "a maze file", "classic": "the classic maze"}.get(settings.get("maze", ""))
    size = "micromouse" if settings.get("micromouse") else str(settings.get("size"))
    words = [maze or f"{size.replace('x', '×')} {settings.get('algorithm', 'maze')}"]
    if settings.get("daily"):
        return ["the daily maze", "a ghost"] if settings.get("ghost") else ["the daily maze"]
    if settings.get("ghost"):
        words.append("a ghost")
    if settings.get("loops"):
        words.append("loops")
    if fog := settings.get("fog"):
        words.append(f"fog {fog}")
    if gems := settings.get("gems"):
        words.append("1 gem" if gems == 1 else f"{gems} gems")
    if settings.get("speed") != RaceOptions.speed:
        words.append(f"pace {settings.get('speed')}")
    if settings.get("locked"):
        words.append("locked")
    return words


def line_to_share(state: State) -> str | None:
    """This racer's daily result, with nothing in it about the course."""
    results = state.race and state.race.results
    own = next((row for row in results.standings if row.id == state.id), None) if results else None
    if not (results and results.daily and own and own.time_ms and own.steps):
        return None
    efficiency = round(100 * results.shortest / own.steps)
    return f"Maze Race daily {results.daily}: {own.time_ms / 1000:.1f} s, {efficiency}% efficient"
