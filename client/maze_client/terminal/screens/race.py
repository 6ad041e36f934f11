"""A race as a racer or a watcher sees it: the maze, the countdown, the winner and the status."""

from maze_client.core.cues import LAST_SECONDS
from maze_client.core.hunt import hunter_is_near, recent_catch
from maze_client.core.race_state import RaceState
from maze_client.core.ranking import Rank, ranking
from maze_client.core.state import State
from maze_client.terminal.drawing import dialogs, style
from maze_client.terminal.drawing.board import Overlay
from maze_client.terminal.drawing.canvas import Canvas, Text, wrapped
from maze_client.terminal.drawing.inks import ROUTE, in_colour
from maze_client.terminal.drawing.looks import Looks, team_label
from maze_client.terminal.drawing.race_view import RaceView
from maze_client.terminal.drawing.status_lines import Status
from maze_client.terminal.drawing.trails import Trails
from maze_shared import formatting
from maze_shared.names import isolated, plain

_FINISH_SHOWN_MS = 2500
_PICKUP_SHOWN_MS = 1200
_TEAM_NEWS_SHOWN_MS = 2500
_GO_SHOWN_MS = 1000
_COUNTDOWN_BAR_MS = 3000
_CARD_GOES_MS = -2000  # so that there is time to look at the maze
_FRAME_MS = 125  # of the countdown's bar and the winner's sparks
_MOST_SECONDS_SHOWN = 99  # of the time that is left after a win
_NEVER_MS = 2**53
_LEGEND_COLUMNS = 68


class RaceScreen:
    """What lasts from one race to the next is how it is zoomed."""

    def __init__(self, state: State, *, shows_ping: bool) -> None:
        self._state = state
        self._shows_ping = shows_ping
        self._view = RaceView(state)
        self._trails: Trails | None = None

    def swap_zoom(self) -> None:
        self._view.whole = not self._view.whole

    def draw(self, canvas: Canvas, race: RaceState, chosen: int | None, clock_ms: int) -> Status:
        state = self._state
        looks = Looks(state)
        ranks = ranking(state)
        self._view.draw(canvas, looks, ranks, self._overlay(race, looks), chosen, clock_ms)
        left_ms = _left_ms(race, clock_ms)
        look = style.HEADLINE
        if clock_ms < 0:
            dialogs.seconds(canvas, self._view.panel, -clock_ms, _COUNTDOWN_BAR_MS, look)
        elif 0 < left_ms <= 1000 * LAST_SECONDS:
            look = style.ALARM
            dialogs.seconds(canvas, self._view.panel, left_ms, 1000 * LAST_SECONDS, look)
        headline = _headline(state, race, clock_ms)
        if catch := recent_catch(state, clock_ms):
            headline = catch.text
            look = style.ALARM
        elif hunter_is_near(state, clock_ms):
            headline = race.words.hunter_near
            look = style.ALARM
        if race.round and clock_ms < _CARD_GOES_MS and not self._draw_card(canvas, looks, race):
            headline = f"{race.round.name}: {race.round.text}"
        self._draw_moment(canvas, race, clock_ms)
        facts = self._facts(race, ranks, chosen, clock_ms)
        return Status(facts, [(look, f" {plain(headline)} ")] if headline else [])

    def _overlay(self, race: RaceState, looks: Looks) -> Overlay:
        """A racer sees its own trail, and anyone else sees them all."""
        if not self._trails or self._trails.race is not race:
            self._trails = Trails(race)
        self._trails.follow(looks)
        id = self._state.id
        if not (id and race.me) or race.me.racer.finished:
            return self._trails.overlay(looks)
        if race.scored:
            return self._trails.overlay(looks, only=id)
        if not race.hint:
            return race.trail
        overlay = in_colour(race.me.racer.on_trail, looks.number(id))
        for tile in race.hint.tiles:
            overlay[tile] |= ROUTE
        return overlay

    def _draw_card(self, canvas: Canvas, looks: Looks, race: RaceState) -> bool:
        """Return whether there was room for it."""
        assert race.round
        own = self._state.own
        hunter = self._state.hunter
        foot: list[Text] = []
        if own:
            you = [("", "You are "), *looks.badge(own)]
            you += [] if own.team is None else [("", ", of the "), *team_label(own.team)]
            foot.append(you)
        if hunter and hunter is not own:
            foot.append([*looks.badge(hunter), ("", f" is {hunter.name}")])
        view = self._view
        return dialogs.card(canvas, view.area, view.vital, race.round.name, race.round.text, foot)

    def _draw_moment(self, canvas: Canvas, race: RaceState, clock_ms: int) -> None:
        own = self._state.own
        area = self._view.area
        vital = self._view.vital
        frame = clock_ms // _FRAME_MS
        is_running = race.me and not race.me.racer.finished
        catch = recent_catch(self._state, clock_ms)
        if own and (own.place or 0) > 1 and _is_recent(own.time_ms, _FINISH_SHOWN_MS, clock_ms):
            words = f"You made it! {formatting.ordinal(own.place or 0)}"
            dialogs.finish(canvas, area, vital, words, own.time_ms or 0, frame)
        elif race.win and _just_won(race, clock_ms) and not is_running:
            dialogs.finish(canvas, area, vital, race.win.text, race.win.time_ms, frame)
        elif catch and own and (own.minotaur or own.id == catch.id):
            line = [(style.ALARM, f" {catch.text} ")]
            dialogs.box_clear_of(canvas, area, vital, [line], style.URGENT)

    def _facts(
        self, race: RaceState, ranks: list[Rank], chosen: int | None, clock_ms: int
    ) -> list[str]:
        state = self._state
        own = next((rank for rank in ranks if rank.player.id == state.id), None)
        if race.scored:  # the clock runs down
            clock_ms = 1000 * formatting.seconds_left(_left_ms(race, max(clock_ms, 0)))
        if not race.me or not own:
            followed = state.players.get(chosen or -1)
            role = f"Following {followed.name}" if followed else "Watching"
            return [role, formatting.clock(clock_ms), formatting.count(len(ranks), "racer")]
        score = own.player.score
        facts = [
            f"Moves: {race.me.racer.moves:<3}" if score is None else f"Score: {score:<3}",
            formatting.clock(clock_ms if own.player.time_ms is None else own.player.time_ms),
        ]
        if gems := len(race.maze.gems):
            held = race.me.racer.held.bit_count()
            facts.append("◆" * held + "◇" * (gems - held))
        racers = sum(not (rank.player.ghost or rank.player.for_fun) for rank in ranks)
        if racers > 1 and own.place and not race.together:
            facts.append(f"{formatting.ordinal(own.place)} of {racers}")
        if self._shows_ping and state.round_trips:
            facts.append(f"ping {state.round_trips[-1]} ms")
        return facts


def explain_race(state: State) -> list[Text]:
    """What the race is, and what its glyphs mean."""
    if not (state.race and state.racing):
        return []
    race = state.race
    card = race.round or state.lobby.round
    legend = [(style.SOLID_GOAL, "* "), ("", " goal  ")] if race.maze.goals else []
    if state.own:
        legend = [*Looks(state).badge(state.own), ("", " you  "), *legend]
    if race.maze.gems or race.scored:
        legend += [(style.GEM, "◆"), ("", " gem  ")]
    if race.maze.gems:
        legend += [(style.GOAL, "⊗"), ("", " goal, while it is shut  ")]
    if race.scored:
        legend += [(style.GEM, "◇"), ("", " a gem in a moment  ")]
    if race.fog:
        legend += [(style.UNSEEN, "░░"), ("", " fog")]
    aim = wrapped("", card.text, _LEGEND_COLUMNS) if card else []
    return [*aim, legend]


def next_frame_ms(race: RaceState, clock_ms: int) -> int:
    """How long until the picture changes by itself."""
    is_ending = _left_ms(race, clock_ms) <= 1000 * LAST_SECONDS
    has_finished = race.me and race.me.racer.finished
    has_gems = race.gems.out or race.takers
    lively = clock_ms < 0 or is_ending or has_finished or has_gems or _just_won(race, clock_ms)
    every_ms = _FRAME_MS if lively else 1000
    return every_ms - clock_ms % every_ms


def _left_ms(race: RaceState, clock_ms: int) -> int:
    return (race.ends_ms or _NEVER_MS) - clock_ms


def _is_recent(at_ms: int | None, shown_ms: int, clock_ms: int) -> bool:
    return at_ms is not None and clock_ms < at_ms + shown_ms


def _just_won(race: RaceState, clock_ms: int) -> bool:
    win = race.win
    return bool(win and not win.ghost_won and _is_recent(win.time_ms, _FINISH_SHOWN_MS, clock_ms))


def _advantage(state: State) -> str:
    if state.own and state.own.head_start:
        return f"Head start {state.own.head_start}%"
    if state.own and state.own.worth:
        return f"Your gems are worth {state.own.worth}"
    return ""


def _before_the_start(state: State, race: RaceState) -> str:
    if advantage := _advantage(state):
        return advantage
    if race.maze.gems:
        return "Every ◆ first"
    if state.previous and state.previous.win and not race.round:
        return f"Last race: {state.previous.win.text}"
    return race.words.aim if race.me else ""


def _gem_news(state: State, race: RaceState, clock_ms: int) -> str:
    """For a racer who is still on the way."""
    assert race.me
    left = len(race.maze.gems_left(race.me.racer.held))
    latest = max(race.takers.values(), key=lambda taken: taken.at_ms, default=None)
    if race.together and race.maze.gems and not left:
        return race.words.goal_open
    if _is_recent(race.me.picked_up_ms, _PICKUP_SHOWN_MS, clock_ms):
        return f"◆ {left} to go" if left else race.words.goal_open
    if latest and _is_recent(latest.at_ms, _TEAM_NEWS_SHOWN_MS, clock_ms):
        taker = state.players.get(next(iter(latest.ids), -1))
        return f"{isolated(taker.name)} took a ◆ · {left} to go" if taker else ""
    return ""


def _headline(state: State, race: RaceState, clock_ms: int) -> str:
    if clock_ms < 0:
        starting = f"Starting in {formatting.seconds_left(-clock_ms)}"
        return " · ".join(filter(None, [_before_the_start(state, race), starting]))
    left = formatting.seconds_left(_left_ms(race, clock_ms))
    if race.me and not race.me.racer.finished:
        if news := _gem_news(state, race, clock_ms):
            return news
        if race.hint and (giver := state.players.get(race.hint.giver)):
            return f"{isolated(giver.name)} lights your way · {left} s"
    if race.win and left <= _MOST_SECONDS_SHOWN:
        unless = " unless someone moves" if race.unless_moved else ""
        return f"{race.win.text} · {left} s left{unless}"
    if race.win:
        return race.win.text
    if clock_ms < _GO_SHOWN_MS:
        return "GO!"
    return f"{left} s left" if 1000 * left <= race.end_warning_ms else ""
