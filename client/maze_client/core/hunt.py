"""A hunt as a client sees it: who is in danger, who was caught, and whom a hunter can chase."""

from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_shared.bots.targets import AT_WORK_MS, own_share, prey_in_sight
from maze_shared.protocol.messages import Caught

_NEAR_TILES = 6
_CATCH_SHOWN_MS = 1500


def recent_catch(state: State, clock_ms: int) -> Caught | None:
    """This racer's own comes first, and then the latest."""
    catches = state.race.gems.catches.values() if state.race else ()
    recent = (catch for catch in catches if clock_ms < catch.at_ms + _CATCH_SHOWN_MS)
    return max(recent, key=lambda catch: (catch.id == state.id, catch.at_ms), default=None)


def hunter_is_near(state: State, clock_ms: int) -> bool:
    race = state.race
    me = state.me
    hunter = state.hunter
    if (
        not (race and me and hunter and state.id)
        or hunter.id == state.id
        or state.is_teammate(hunter.id)
    ):
        return False
    if hunter.id not in race.tiles or race.gems.is_safe(state.id, clock_ms):
        return False
    x, y = me.racer.position
    hunter_x, hunter_y = race.maze.point(race.tiles[hunter.id])
    return abs(hunter_x - x) + abs(hunter_y - y) <= _NEAR_TILES


def bot_targets(state: State, race: RaceState, tile: int, clock_ms: int) -> list[int]:
    """As `Targets` gives them, but from what this client has been told."""
    if race.together and race.me and state.own:
        team = (id for id in race.tiles if state.players[id].team == state.own.team)
        at_work = [id for id in team if race.moved_ms[id] > clock_ms - AT_WORK_MS]
        return own_share(race.maze, race.me.racer.held, state.own.id, at_work)
    if race.maze.goals:
        return []
    if not (state.own and state.own.minotaur):
        return [gem.tile for gem in state.gems_shown(clock_ms)]
    here = (id for id in race.tiles if id != state.id and state.players[id].connected)
    rivals = (id for id in here if not state.is_teammate(id))
    prey = (race.tiles[id] for id in rivals if not race.gems.is_safe(id, clock_ms))
    return prey_in_sight(race.maze, tile, race.fog, prey)
