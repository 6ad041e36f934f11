"""The order of the racers as things stand."""

from typing import NamedTuple

from maze_client.core.state import State
from maze_shared.protocol.messages import Player

_UNKNOWN = 2**62


class Rank(NamedTuple):
    player: Player
    place: int | None  # as things stand, unless fog hides that
    tile: int | None


def ranking(state: State) -> list[Rank]:
    """Finishers first, then the others by the distance that they have left."""
    race = state.race
    assert race
    rows = []
    for id, player in state.players.items():
        tile = race.me.racer.tile if id == state.id and race.me else race.tiles.get(id)
        left = race.distances.distance(tile) if race.distances and tile is not None else None
        rows.append((player.place or _UNKNOWN, _UNKNOWN if left is None else left, id, tile))
    rows.sort()
    ranks: list[Rank] = []
    for index, (finished, left, id, tile) in enumerate(rows):
        tied = index and rows[index - 1][:2] == (finished, left)
        place = ranks[-1].place if tied else index + 1
        if finished != _UNKNOWN or left == _UNKNOWN:
            place = state.players[id].place
        ranks.append(Rank(state.players[id], place, tile))
    return ranks
