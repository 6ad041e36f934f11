"""The points of matches that were stored without them, and their place in the month's table."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from maze_shared.store import seasons
from maze_shared.store.details import MatchEnd
from maze_shared.store.transaction import Transaction


def old_points(place: int | None, stepped: Sequence[int | None]) -> int:
    """A finisher had 1, and 1 for each who stepped and did worse. `stepped` has their places."""
    return 1 + sum(other is None or other > place for other in stepped) if place else 0


def fill_seasons(db: Transaction) -> None:
    """A match that has lost a race to pruning cannot be worked out, and is left out."""
    query = (
        "SELECT match_id, number, races, race, started, options FROM match_races"
        " JOIN races ON id = race WHERE room = 'main' ORDER BY match_id, number"
    )
    matches = [list(races) for _, races in groupby(db.execute(query).fetchall(), itemgetter(0))]
    for races in sorted(matches, key=lambda races: (races[-1][4], races[-1][3])):
        id, number, of, _, started, _ = races[-1]
        if len(races) == number >= of and all(_is_fresh(json.loads(race[5])) for race in races):
            points: Counter[str] = Counter()
            for race in races:
                points.update(_points_of_people(db, race[3]))
            if len(points) > 1:
                seasons.note_match(db, MatchEnd(id, started[:10], seasons.places_by_points(points)))
    query = "SELECT DISTINCT player, substr(date, 1, 7) FROM daily WHERE time_ms IS NOT NULL"
    for player, month in db.execute(query).fetchall():
        seasons.add_up(db, player, month)


def _is_fresh(options: dict[str, Any]) -> bool:
    return options.get("seed") is None and not any(map(options.get, ("maze", "ghost", "daily")))


def _points_of_people(db: Transaction, race: int) -> dict[str, int]:
    ((standings,),) = db.execute("SELECT standings FROM races WHERE id = ?", (race,)).fetchall()
    places = {row["id"]: row["place"] for row in json.loads(standings) if row["moves"]}
    query = "SELECT player, racer, place, bot FROM player_races JOIN players ON id = player"
    players = db.execute(f"{query} WHERE race = ?", (race,)).fetchall()
    places |= {racer: place for _, racer, place, _ in players}  # those who left are only here
    stepped = list(places.values())
    return {player: old_points(place, stepped) for player, _, place, bot in players if not bot}
