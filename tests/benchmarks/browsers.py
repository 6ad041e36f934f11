"""The rows on browsers: what they cost the server, and how the page runs on a slow phone."""

import asyncio
import re
from pathlib import Path
from statistics import median

import uvloop

import maze_web
from tests.benchmarks import load
from tests.benchmarks.load import Work
from tests.benchmarks.ours import BrowserRacer, OurRacer, maze_server
from tests.benchmarks.racer import explore
from tests.benchmarks.report import Line, Spoiled, median_ratio, percentile
from tests.benchmarks.wire import fetch
from tests.support.browser import PHONE, Tab, chromium, page_url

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
    work = Work(f"8 racers, as {_PHONES} phones load the page", rooms=1, seats=8)
    folder = Path(maze_web.__path__[0])
    files = (path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    paths = ["/", *(f"/static/{name}" for name in files if re.search(r"\.(js|css)$", name))]

    async def download(port, some):
        for path in some:
            if not await fetch(port, path):
                raise Spoiled(f"{path} did not come")

    async def arrive(port, phones):
        await asyncio.sleep(load.WARM_UP_SECONDS)
        shares = [paths[n::_CONNECTIONS_EACH] for n in range(_CONNECTIONS_EACH)]
        await asyncio.gather(*(download(port, share) for share in shares * phones))

    async def measure(server, phones):
        async with load.racing(OurRacer, server, work, effort.seconds) as racers:
            return (await asyncio.gather(racers.measure(), arrive(server.port, phones)))[0]

    worst = []
    for phones in (_PHONES, 0):
        with OurRacer.serve(work) as server:
            worst.append(uvloop.run(measure(server, phones)).worst_ms)
    figure = "{:.0f} ms, against {:.0f} with no phones".format(*worst)
    return [Line(work.title, "step to acknowledgement, worst", "", figure)]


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
                tab.type(step)
                tab.page.wait_for_timeout(110)
            times = tab.page.evaluate("times")
        for name, measure in (("frames", "between frames"), ("keys", "key to paint")):
            figure = (
                f"median {median(times[name]):.0f} ms, p95 {percentile(times[name], 0.95):.0f} ms"
            )
            lines.append(
                Line(f"a slow phone, maze {size.replace('x', ' × ')}", measure, "", figure)
            )
    return lines
