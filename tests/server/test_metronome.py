from maze_server import metronome
from maze_server.metrics import Metrics
from maze_server.metronome import Metronome
from tests.rig.servers import eventually


async def test_sleepers_wake_once_each_and_never_before_their_time(monkeypatch):
    clock, reads, woken = [0], [], []
    monkeypatch.setattr(metronome, "now_ms", lambda: reads.append(1) or clock[0])
    ann, bob, eve = ((lambda name=name: woken.append(name)) for name in ("ann", "bob", "eve"))
    beat = Metronome(Metrics())
    for sleeper in (ann, bob, eve, ann):
        beat.set(1, sleeper)
    beat.cancel(1, bob)
    await eventually(lambda: len(reads) > 3)  # the loop's timer has fired, too soon
    assert woken == []
    clock[0] = 1
    assert await eventually(lambda: woken) == ["ann", "eve"]
