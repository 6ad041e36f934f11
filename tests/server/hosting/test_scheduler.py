from maze_server.hosting import scheduler
from maze_server.hosting.scheduler import Scheduler
from maze_server.net.metrics import Metrics
from tests.support.servers import eventually


async def test_callbacks_wake_once_each_and_never_before_their_time(monkeypatch):
    clock, reads, woken = [0], [], []
    monkeypatch.setattr(scheduler, "now_ms", lambda: reads.append(1) or clock[0])
    ann, bob, eve = ((lambda name=name: woken.append(name)) for name in ("ann", "bob", "eve"))
    timer = Scheduler(Metrics())
    for callback in (ann, bob, eve, ann):
        timer.set(1, callback)
    timer.cancel(1, bob)
    await eventually(lambda: len(reads) > 5)  # the loop's timer has fired, too soon
    assert woken == []
    clock[0] = 1
    assert await eventually(lambda: woken) == ["ann", "eve"]


async def test_delay_counts_only_from_when_a_wake_was_asked_for(monkeypatch):
    clock, woken, metrics = [900], [], Metrics()
    monkeypatch.setattr(scheduler, "now_ms", lambda: clock[0])
    Scheduler(metrics).set(50, lambda: woken.append(True))
    clock[0] = 907
    await eventually(lambda: woken)
    assert b"maze_tick_delay_seconds_sum 0.007\n" in metrics.text()


async def test_what_can_wait_comes_after_every_callback_of_that_time():
    timer, done = Scheduler(Metrics()), []

    def room(name):
        timer.after_the_others(lambda: done.append(name.upper()))
        done.append(name)

    for name in "ab":
        timer.set(0, lambda name=name: room(name))
    assert await eventually(lambda: done) == ["a", "b", "A", "B"]
    room("c")
    assert done[4:] == ["C", "c"]
