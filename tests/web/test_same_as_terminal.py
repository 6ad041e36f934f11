"""What holds the page to the terminal: the same message types, and the same state from them."""

import json

from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from maze_client.core.ranking import ranking
from maze_server.net.framing import JSON
from tests.page_types import PATH, page_types
from tests.support.node import run_in_node
from tests.support.simulation import Client, Simulation, heard

PLAY_TRANSCRIPT = """(transcript) => {
    const state = new State();
    return transcript.map(([nowMs, event]) => {
        const sent = typeof event === "string"
            ? [state.step(state.race.me, event, nowMs)]
            : state.receive(event, nowMs);
        const { race } = state;
        const me = race && race.me;
        return {
            sent: sent.map(({ race, seq, steps }) => [race, seq, steps]),
            room: [state.id, state.phase, state.isHost, state.firstSeat?.id, state.startsMs],
            players: [...state.players.values()].map(({ id, name }) => [id, name]),
            race: race && [race.number, race.fog, race.endsMatch, race.win?.text],
            clock: race && [state.clockMs(nowMs), race.endsMs, race.unlessMoved],
            known: race && [...race.maze.tiles],
            me: me && [me.racer.tile, me.racer.held, me.seq, me.pending.join(""), me.dueMs],
            ranks: race && ranking(state, race).map((r) => [r.player.id, r.place, r.tile, r.gems]),
        };
    });
}"""


def as_the_page_should_be(state, sent, now_ms):
    race, first_seat = state.race, state.first_seat
    me = race and race.me
    if race:
        while race.measure_more():
            pass
    return {
        "sent": [[move.race, move.seq, move.steps] for move in sent],
        "room": [
            *(state.id, state.phase, state.is_host),
            *(first_seat and first_seat.id, state.starts_ms),
        ],
        "players": [[player.id, player.name] for player in state.players.values()],
        "race": race and [race.number, race.fog, race.ends_match, race.win and race.win.text],
        "clock": race and [state.clock_ms(now_ms), race.ends_ms, race.unless_moved],
        "known": race and list(race.maze.tiles),
        "me": me and [me.racer.tile, me.racer.held, me.seq, "".join(me.pending), me.due_ms],
        "ranks": race and [[r.player.id, r.place, r.tile, r.gems] for r in ranking(state)],
    }


def recorded_transcripts():
    """All that each client of the simulation heard and did, with its state after each event."""
    transcripts = []

    class Recorded(Client):
        hearing = False

        def forget(self):
            super().forget()
            self.transcript, step = [], self.state.step
            transcripts.append(self.transcript)

            def recorded_step(steps, now_ms):
                move = step(steps, now_ms)
                if not self.hearing:
                    self.note(steps, [move], now_ms)
                return move

            self.state.step = recorded_step

        def hear(self, data, now_ms):
            sent = json.loads(JSON.encode(heard(self.format, data)))
            self.hearing = True
            message, answers = super().hear(data, now_ms)
            self.hearing = False
            self.note(sent, answers, now_ms)
            return message, answers

        def note(self, event, sent, now_ms):
            after = as_the_page_should_be(self.state, sent, now_ms)
            self.transcript.append(([now_ms, event], after))

    class Recording(Simulation):
        new_client = Recorded

    for fog in (0, 1):  # these have every kind of message, whichever rules are drawn below
        script = Recording()
        script.open_the_room(fog=fog, gems=0, match=2, delays=(0, 50, 100, 150))
        script.connect(3)
        script.step_whatever_the_walls_and_the_pace(who=0, steps="N")
        script.run_to_the_results()
        script.wait(5000)
    run_state_machine_as_test(Recording, settings=settings(max_examples=10, stateful_step_count=25))
    return transcripts


def test_both_clients_reach_the_same_state_after_every_message():
    transcripts = recorded_transcripts()
    events = [[event for event, _ in transcript] for transcript in transcripts]
    modules = {"core/state": "State", "core/ranking": "ranking"}
    pages = run_in_node(modules, PLAY_TRANSCRIPT, events)
    for transcript, page in zip(transcripts, pages, strict=True):
        for (event, wanted), found in zip(transcript, page, strict=True):
            assert found == wanted, event
    types = {event["type"] for each in events for _, event in each if isinstance(event, dict)}
    assert types > {"reveal", "refused", "win", "summary", "results", "notice"}


def test_the_pages_message_types_are_current():
    assert PATH.read_text("utf-8") == page_types(), "run `make types`"
