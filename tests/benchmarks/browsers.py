"""The rows on browsers: what they cost the server, and how the page runs on a slow phone."""

import asyncio
import multiprocessing
import re
from contextlib import contextmanager
from statistics import median

import uvloop

from maze_shared.protocol.limits import TICK_MS
from tests.benchmarks import load
from tests.benchmarks.fairness import hall_time
from tests.benchmarks.load import Work
from tests.benchmarks.ours import BrowserRacer, OurRacer, maze_server
from tests.benchmarks.racer import explore
from tests.benchmarks.report import Line, Spoiled, median_ratio, percentile
from tests.benchmarks.wire import fetch
from tests.support.browser import ARROWS, PHONE, Tab, chromium, page_url

_PHONES, _CONNECTIONS_EACH = 200, 6
_TIMERS = """() => {
  window.times = { frames: [], keys: [] };
  let last;
  const frame = (now) => {
    if (last) times.frames.push(now - last);
    last = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
  const painted = (key) => setTimeout(() => times.keys.push(performance.now() - key.timeStamp));
  addEventListener("keydown", (key) => requestAnimationFrame(() => painted(key)), true);
}"""


def speaking_json(effort):
    work = Work("50 rooms of 8 browsers", rooms=50, seats=8)
    sides = BrowserRacer, OurRacer
    rounds = [
        [load.run(side, work, effort.seconds).cpu for side in sides] for _ in range(effort.rounds)
    ]
    ratio = median_ratio(*zip(*rounds, strict=True))
    return [Line(work.title, "CPU", "at most 1.15 × terminals", f"{ratio:.2f} ×", ratio <= 1.15)]


def phones_arriving(effort):
    alone = hall_time()
    worst = max(hall_time(meanwhile=_phones) for _ in range(effort.rounds))
    figure = f"{worst} ms, against {alone} alone"
    work = f"as {_PHONES} phones load the page"
    return [Line(work, "a racer's time, worst", "within a tick", figure, worst < alone + TICK_MS)]


@contextmanager
def _phones(port):
    """They have a process of their own, so that they do not hold up the racer's sending."""
    forking = multiprocessing.get_context("fork")
    loads = forking.Value("i", 0)
    process = forking.Process(target=lambda: uvloop.run(_load_again_and_again(port, loads)))
    process.start()
    try:
        yield
        if not process.is_alive() or loads.value < _PHONES:
            raise Spoiled(f"the page was loaded only {loads.value} times")
    finally:
        process.kill()
        process.join()


async def _load_again_and_again(port, loads):
    document = (await fetch(port, "/")).decode()
    paths = ["/", *(f"/{path}" for path in re.findall(r"static/[\w/]+\.(?:js|css)", document))]

    async def download(some):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for path in some:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: a\r\nAccept: text/html\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            if b" 200 " not in head:
                raise Spoiled(f"{path} did not come")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        writer.close()

    async def phone():
        while True:
            shares = (paths[n::_CONNECTIONS_EACH] for n in range(_CONNECTIONS_EACH))
            await asyncio.gather(*map(download, shares))
            loads.value += 1

    await asyncio.gather(*(phone() for _ in range(_PHONES)))


def first_screen(effort):
    """Round trips until a name can be typed, which is the time over a slow link's latency."""
    latency_ms, trips = 400, {"cold": [], "warm": []}
    with maze_server({}) as server, chromium() as browser:
        for _ in range(effort.rounds):
            tab = Tab(browser, PHONE)
            network = tab.context.new_cdp_session(tab.page)
            link = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
            network.send("Network.enable")
            network.send("Network.emulateNetworkConditions", link | {"latency": latency_ms})
            for visit in trips.values():
                tab.page.goto(page_url(server), wait_until="commit")
                shown = "() => document.querySelector('.home') && performance.now()"
                visit.append(tab.page.wait_for_function(shown).json_value() / latency_ms)
                tab.page.goto("about:blank")
    goals = {"cold": 7, "warm": 3}
    return [
        Line(
            f"the first screen, {how}",
            "round trips",
            f"at most {goals[how]}",
            f"{n:.1f}",
            n <= goals[how],
        )
        for how, n in ((how, median(visits)) for how, visits in trips.items())
    ]


def on_a_slow_phone(effort):
    lines = []
    for size in ("39x21", "1001x1001"):
        work = Work("", rooms=1, seats=1, size=size)
        with (
            maze_server(work.options | {"bots": "dfs,wall-follower"}) as server,
            chromium() as browser,
        ):
            tab = Tab(browser, PHONE).join(page_url(server))
            tab.click("Ready")
            tab.wait_for("Moves")
            tab.context.new_cdp_session(tab.page).send(
                "Emulation.setCPUThrottlingRate", {"rate": 4}
            )
            tab.page.wait_for_timeout(1000)
            tab.page.evaluate(_TIMERS)
            for _, step in zip(range(20 * effort.rounds), explore(work.maze, 1), strict=False):
                tab.page.keyboard.press(ARROWS.get(step, "u"))
                tab.page.wait_for_timeout(110)
            times = tab.page.evaluate("times")
        title = f"a slow phone, maze {size.replace('x', ' × ')}"
        frames, keys = times["frames"], times["keys"]
        keeps_up = round(median(frames)) <= 17
        is_prompt = percentile(keys, 0.95) <= 50
        lines += [
            Line(title, "between frames", "median 17 ms", _spread(frames), keeps_up),
            Line(title, "key to paint", "p95 at most 50 ms", _spread(keys), is_prompt),
        ]
    return lines


def _spread(times):
    return f"median {median(times):.0f} ms, p95 {percentile(times, 0.95):.0f} ms"
