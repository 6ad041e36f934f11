"""The Minotaur as a client sees it: who is in danger, and whom it can chase."""

from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_shared.bots.targets import prey_in_sight

_NEAR_TILES = 6


def hunter_is_near(state: State, clock_ms: int) -> bool:
    race, me, hunter = state.race, state.me, state.hunter
    if not (race and me and hunter and state.id) or hunter.id == state.id:
        return False
    if hunter.id not in race.tiles or race.gems.is_safe(state.id, clock_ms):
        return False
    (x, y), (a, b) = me.racer.position, race.maze.point(race.tiles[hunter.id])
    return abs(a - x) + abs(b - y) <= _NEAR_TILES


def bot_targets(state: State, race: RaceState, tile: int, clock_ms: int) -> list[int]:
    """As `targets_in`, from what this client has been told."""
    if not (state.own and state.own.minotaur):
        return [gem.tile for gem in state.gems_shown(clock_ms)]
    here = (id for id in race.tiles if id != state.id and state.players[id].connected)
    prey = (race.tiles[id] for id in here if not race.gems.is_safe(id, clock_ms))
    return prey_in_sight(race.maze, tile, race.fog, prey)
