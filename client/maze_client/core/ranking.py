"""The order of the racers as things stand."""

from typing import NamedTuple

from maze_client.core.race_state import RaceState
from maze_client.core.state import State
from maze_shared.protocol.messages import Player

_UNKNOWN = 2**62


class Rank(NamedTuple):
    """One racer's standing in a race that is under way."""

    player: Player
    place: int | None  # as things stand, unless fog hides that
    tile: int | None
    progress: float | None  # from 0 at the start, or farther off, to 1 at the finish
    gems: int | None  # how many it holds, in a race that has them


def ranking(state: State) -> list[Rank]:
    """Finishers first, then the others by the steps that they have left, through their gems.

    In a race for a score, the highest score is first.
    """
    race = state.race
    assert race
    players = [player for player in state.players.values() if not player.late]
    if race.scored:
        return _by_score(state, race, players)
    routes = race.routes
    whole = race.shortest or (routes.steps_left(race.maze.start) if routes else None)
    rows = []
    for player in players:
        id = player.id
        tile = race.tiles.get(id)
        held = race.held.get(id, 0)
        gems = player.gems
        if id == state.id and race.me:
            tile = race.me.racer.tile
            held = race.me.racer.held
            gems = held.bit_count() if race.maze.gems else None
        left = routes.steps_left(tile, held) if routes and tile is not None else None
        if race.fog and id in race.tenths:
            whole = 10
            left = whole - race.tenths[id]
        order = (
            (player.place, 0) if player.place else (_UNKNOWN, _UNKNOWN if left is None else left)
        )
        rows.append((order, -(gems or 0), id, tile, gems))
    rows.sort()
    ranks: list[Rank] = []
    racers = 0
    places: dict[tuple[int, int], int] = {}  # by order, so that ties share one
    for order, _, id, tile, gems in rows:
        player = state.players[id]
        left = order[1]
        place = None  # a ghost has none, and takes none from anyone. Nor does a racer for fun
        if not (player.ghost or player.for_fun):
            racers += 1
            place = places.setdefault(order, racers)
        progress = max(1 - left / whole, 0) if whole and left != _UNKNOWN else None
        if player.place or left == _UNKNOWN:
            place = player.place
            progress = 1 if player.place else None
        ranks.append(Rank(player, place, tile, progress, gems))
    return ranks


def _by_score(state: State, race: RaceState, players: list[Player]) -> list[Rank]:
    ranks: list[Rank] = []
    for player in sorted(players, key=lambda each: (-(each.score or 0), each.id)):
        tile = (
            race.me.racer.tile if race.me and player.id == state.id else race.tiles.get(player.id)
        )
        tied = ranks and ranks[-1].player.score == player.score
        top = (ranks[0].player if ranks else player).score
        place = ranks[-1].place if tied else len(ranks) + 1
        ranks.append(Rank(player, place, tile, (player.score or 0) / (top or 1), None))
    return ranks
