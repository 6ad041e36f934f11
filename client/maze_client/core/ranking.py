"""The order of the racers as things stand."""

from typing import NamedTuple

from maze_client.core.state import State
from maze_shared.protocol.messages import Player

_UNKNOWN = 2**62


class Rank(NamedTuple):
    player: Player
    place: int | None  # as things stand, unless fog hides that
    tile: int | None
    progress: float | None  # from 0 at the start, or farther off, to 1 at the finish
    gems: int | None  # how many it holds, in a race that has them


def ranking(state: State) -> list[Rank]:
    """Finishers first, then the others by the steps that they have left, through their gems."""
    race = state.race
    assert race
    routes = race.routes
    whole = routes.steps_left(race.maze.start) if routes else None
    rows = []
    for id, player in state.players.items():
        tile, held, gems = race.tiles.get(id), race.held.get(id, 0), player.gems
        if id == state.id and race.me:
            tile, held = race.me.racer.tile, race.me.racer.held
            gems = held.bit_count() if race.maze.gems else None
        left = routes.steps_left(tile, held) if routes and tile is not None else None
        order = (
            (player.place, 0) if player.place else (_UNKNOWN, _UNKNOWN if left is None else left)
        )
        rows.append((order, -(gems or 0), id, tile, gems))
    rows.sort()
    ranks: list[Rank] = []
    racers, last_order, last_place = 0, None, 0
    for order, _, id, tile, gems in rows:
        player, left = state.players[id], order[1]
        place = None  # a ghost has none, and takes none from anyone
        if not player.ghost:
            racers += 1
            place = last_place = last_place if order == last_order else racers
            last_order = order
        progress = max(1 - left / whole, 0) if whole and left != _UNKNOWN else None
        if player.place or left == _UNKNOWN:
            place, progress = player.place, 1 if player.place else None
        ranks.append(Rank(player, place, tile, progress, gems))
    return ranks
