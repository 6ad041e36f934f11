"""Whatever happens in a room, its race replays to the standings that it announced."""

from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from maze_shared.protocol import messages as m
from maze_shared.replays.playback import find_fault, run_again
from maze_shared.replays.replay import parse_replay, record, replay_bytes
from tests.support.mazes import course
from tests.support.simulated_room import SimulatedRoom

YARD = course("S  E", " #  ", " E  ")
STEPS = st.text("EESSNWU", max_size=8)
DEEDS = st.sampled_from(["move"] * 4 + ["join", "drop", "resume", "leave"])
OPTIONS = st.fixed_dictionaries(
    {
        "speed": st.sampled_from([3, 7, 20, 1000]),
        "mode": st.sampled_from(["race", "race", "rush", "minotaur"]),
        "fog": st.integers(0, 1),
        "countdown": st.sampled_from([0, 0.2]),
        "grace": st.sampled_from([0, 0.3, 3]),
        "time_limit": st.sampled_from([1, 4]),
        "bots": st.sampled_from(["", "dfs@2", "wall-follower,astar@1"]),
    }
)


@settings(max_examples=150)
@given(OPTIONS, st.lists(st.tuples(DEEDS, st.integers(0, 5), STEPS, st.integers(0, 300))))
def test_any_race_replays_to_the_same_standings(options, script):
    sim = SimulatedRoom(YARD, **options)
    host = sim.watch(host=True)
    next_seq = {sim.join(): 1 for _ in range(3)}
    away = []
    host.send(m.Start())
    sim.wait(0)
    for deed, who, steps, wait_ms in script:
        racer = list(next_seq)[who % len(next_seq)] if next_seq else None
        if deed == "join" or not racer:
            next_seq[sim.join()] = 1
        elif deed == "move":
            racer.move(steps, next_seq[racer])
            next_seq[racer] += len(steps)
        elif deed == "resume":
            old = away.pop() if away else racer
            next_seq.pop(old, None)
            new = old.resume()
            next_seq[new] = new.welcome.seq + 1
        else:
            del next_seq[racer]
            racer.drop(for_good=deed == "leave")
            if deed == "drop":
                away.append(racer)
        sim.wait(wait_ms)
    sim.until("lobby")

    (ended,) = sim.ended
    replay = parse_replay(replay_bytes(record(ended.race, ended.plan.course, datetime.now(UTC))))
    standings = host.last(m.Results).standings
    assert find_fault(replay) is None
    played = {row.id: row for row in run_again(replay).standings()}
    assert played == {row.id: replace(row, progress=None) for row in standings}
    winners = [row.id for row in standings if row.place == 1 and row.score != 0]
    assert [win.winners for win in host.all(m.Win)] == ([winners] if winners else [])
    assert not any(racer.dismissed for racer in next_seq)
