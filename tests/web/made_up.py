"""A page that is fed made-up messages in the place of a server's, to reach any screen at once."""

import itertools
import json

from maze_server.net.framing import JSON
from maze_shared.mazes.grid import pack_bits
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options
from maze_shared.protocol import messages as m
from maze_shared.protocol.looks import TEAMS
from tests.support.mazes import shortest_route

_SOCKET = """
window.sent = [];
window.WebSocket = class {
    static OPEN = 1;
    readyState = 1;
    constructor() { window.socket = this; setTimeout(() => this.onopen?.()); }
    send(text) {
        const message = JSON.parse(text);
        if (message.type !== "ping") sent.push(message);
        else setTimeout(() => this.onmessage?.({ data: text.replace("ping", "pong") }));
    }
    close() { if (window.socket === this) window.socket = null; }
};"""
_FEED = """async (texts) => {
    while (!window.socket?.onmessage) await new Promise((done) => setTimeout(done, 20));
    for (const data of texts) socket.onmessage({ data });
    await new Promise(requestAnimationFrame);
}"""
NAMES = ("Wilhelmina Weems", "Maximilian-Maxim", "W" * 16, "Bo", "wall-follower", "👩‍🚀 Zoë")
MAZE = CourseFactory.of(parse_options({"size": "25x17", "gems": 8})).maze(1)
ROUTE = shortest_route(MAZE)
CARD = m.Round("Fog race", "You see only the walls that are near you. Reach the star first.")
SUMMARY = ["+1 point: your lantern led Bo home", "Your rating is 1658? (+158)", "A perfect run!"]
LONGEST_AWARD = "Kept away from the Minotaur for 1 round, start to end."
_races = itertools.count(1)


def watch_made_up(tab, url):
    """Open a page whose socket is the test's. What it sends is kept in `sent`."""
    tab.page.add_init_script(_SOCKET)
    tab.page.goto(url)
    return tab


def feed(tab, *messages):
    encoded = (JSON.encode(message) for message in messages)
    tab.page.evaluate(_FEED, [each if isinstance(each, str) else each.decode() for each in encoded])


def sent(tab):
    """What the page has sent since this was last asked."""
    return tab.page.evaluate("sent.splice(0)")


def made_up_replay():
    course = json.loads(JSON.encode(Scenes(1).race()[3]))
    run = {"bot": False, "joined_ms": 0, "steps": ROUTE, "waits": [1000] * len(ROUTE)}
    racers = [run | {"id": id, "name": name} for id, name in enumerate(NAMES, 1)]
    standings = [{"id": 1, "name": NAMES[0], "moves": 99, "place": 1, "time_ms": 100 * len(ROUTE)}]
    ends = {"started": "2026-01-31T12:00:00Z", "ended_ms": 100 * len(ROUTE)}
    return course | ends | {"racers": racers, "standings": standings}


class Scenes:
    """The messages of each screen, as racer 1 is sent them, or a watcher."""

    def __init__(self, racers, *, teams=0, watching=False):
        self._ids = range(1, racers + 1)
        self._teams = teams
        self._watching = watching

    def lobby(self, **fields):
        number = next(_races)
        fields["note"] = "This match counts for your month if a second person plays."
        return [*self._arrive(number, fields), m.Phase("lobby", number, 0)]

    def race(self, clock_ms=5000, *, row=None, **course):
        number = next(_races)
        rows = [m.Row(id, *MAZE.point(MAZE.start), 0) for id in self._ids]
        return [
            *self._arrive(number, {}, **row or {}),
            self._course(number, **course),
            *([] if course.get("fog") and self._watching else [m.Tick(rows)]),
            m.Phase("racing", number, clock_ms, 600_000),
        ]

    def home_early(self):
        welcome, *rest = self.race(row={"lantern": True})
        welcome.trail = ROUTE
        welcome.seq = len(ROUTE)
        return [welcome, *(each for each in rest if not isinstance(each, m.Tick))]

    def results(self, round=2, **fields):
        """With a round of 5 it is the podium, and with 0 there is no match."""
        number = next(_races)
        standings = [
            m.Standing(id, self._name(id), 99, id, 12_345 + 1000 * id, rating_change=158)
            for id in self._ids
        ]
        trails = [m.TrailShown(1, m.Spot(*MAZE.point(MAZE.start)), ROUTE, [len(ROUTE)])]
        results = m.Results(number, standings, len(ROUTE), 2**62, "abc", trails=trails)
        results.text = (
            f"{NAMES[0]} and {NAMES[1]} win {'the match' if round == 5 else 'in 13.345 s'}"
        )
        results.teams = self._team_table()
        if round:
            results.match = m.MatchTable(round, 5, [self._score(id, round) for id in self._ids])
            fields["match"] = m.MatchTable(round % 5 + 1, 5, [])
        share = "Maze Race daily 2026-01-31: 21.4 s, 100% efficient http://maze.example/"
        summary = m.Summary(number, SUMMARY, text="You made it! 1st this race, and 2nd overall")
        summary.share = share if round in (0, 5) else None
        told = [] if self._watching else [summary]
        course = self._course(number)
        return [*self._arrive(number, fields), course, results, *told, m.Phase("lobby", number, 0)]

    def picking(self):
        choices = [m.Round(name, CARD.text) for name in ("The big maze", "Gem hunt", "Last rush")]
        return self.results(4, choices=choices, chooser=1, choose_in_ms=600_000)

    def _arrive(self, number, fields, **row):
        link = "http://192.168.100.200:8765/room/KX7MRE"
        welcome = m.Welcome(1, [], "KX7MRE", number, link=link, run="one", token=f"t{number}")
        welcome.id = None if self._watching else 1
        players = [self._player(id, **row) for id in self._ids]
        usual = {
            "settings": {"chat": True, "party": True, "head_starts": True, "teams": self._teams},
            "next": "Next: round 3 of 5",
            "waiting": f"Waiting for you, {NAMES[1]} and 27 others.",
            "starts_in_ms": 600_000,
            "round": CARD,
            "show_round": True,
            "can_wait": True,
            "teams": self._team_table(),
        }
        return [welcome, m.Players(players, []), m.Lobby(1, **usual | fields)]

    def _name(self, id):
        return NAMES[id - 1] if id <= len(NAMES) else f"wall-follower {id}"

    def _looks(self, id):
        team = id % self._teams if self._teams else None
        return {"colour": id % 12, "character": 5 * id % 12, "team": team}

    def _player(self, id, **row):
        facts = {"host": id == 1 or None, "points": 130 - id, "head_start": 25}
        return m.Player(
            id, self._name(id), False, id % 2 == 0, True, 3, **facts | self._looks(id) | row
        )

    def _score(self, id, round):
        score = m.Score(self._name(id), 130 - id, 62 - 2 * id, id, id, **self._looks(id))
        score.bonus = 1 if id == 1 else None
        if round == 5:
            score.award = m.Award("Escape artist", LONGEST_AWARD)
        return score

    def _team_table(self):
        scores = [m.TeamScore(n, TEAMS[n], 12, 104 - n, n + 1) for n in range(self._teams)]
        return scores or None

    def _course(self, number, fog=0, **fields):
        spots = [m.Spot(*MAZE.point(tile)) for tile in (MAZE.start, *MAZE.goals)]
        course = m.CourseShown(
            number, MAZE.width, MAZE.height, spots[0], spots[1:], 10, fog, **fields
        )
        course.gems = [m.Spot(*MAZE.point(tile)) for tile in MAZE.gems]
        course.walls = None if fog else pack_bits(MAZE.tiles)
        course.words = m.Words("Reach the star.", "The star is open!", "", "They are in the fog.")
        return course
