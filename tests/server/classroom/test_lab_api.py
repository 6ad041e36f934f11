"""Running and handing in, as the lab's pages ask for them."""

import asyncio
import json
import logging
import os
import signal
import time
from functools import partial

import pytest

from maze_server.classroom import run_queue
from maze_server.classroom.run_queue import RunQueue
from tests.support.bots import LEAST_VISITED
from tests.support.servers import eventually, hosted
from tests.support.wire import http

OPEN = {"width": 3, "height": 3, "tiles": "." * 9, "start": 0, "goal": 8, "searches": ["bfs"]}


@pytest.fixture
async def server(tmp_path, sandbox):
    (folder := tmp_path / "class").mkdir()
    (folder / "cy.py").write_text(LEAST_VISITED)
    async with hosted(tmp_path, class_path=folder, sandbox=sandbox, host_key="key") as running:
        yield running


async def ask(server, path, sent=None, who="a", **headers):
    headers["Maze-Secret"] = who * 22
    answer = await http(server.port, f"/api/lab/{path}", headers=headers, sent=sent)
    return (
        json.loads(answer.body) if answer.status == 200 else (answer.status, answer.body.decode())
    )


async def run(server, code, **how):
    answer = await ask(server, "run", {"code": code, "size": "7x7"} | how)
    while "place" in answer:
        answer = await ask(server, "result")
    return answer


async def test_a_run_has_each_step_with_its_print_and_marks_or_else_its_fault(server):
    code = "def step(view):\n print(view.visits(view.position))\n view.mark((1, 1), 'red')\n"
    done = await run(server, code + " return 'N' if view.visits(view.position) < 2 else 1 / 0")
    assert done["frames"][0][2:] == ["1\n", [[8, "red", None]]]
    fault = (await run(server, "\ndef step(view):\n return nope"))["fault"]
    assert fault["text"] == "Line 3: it crashed: NameError: name 'nope' is not defined"
    assert (fault["line"], "Check its spelling" in fault["advice"]) == (3, True)
    # Ten mazes.
    done = await run(server, "def step(view):\n return 1 / 0", ten=True, seed=4)
    assert ("seed 4" in done["fault"]["advice"], len(done["frames"])) == (True, 1)
    # Finding no route where there is none is no fault.
    code = "def search(problem):\n problem.neighbours(problem.start)"
    done = await run(server, code, drawn=OPEN | {"tiles": "...###..."})
    assert ("no route" in done["text"], "fault" in done) == (True, False)
    assert "end with a return" in (await run(server, code, drawn=OPEN))["fault"]["advice"]


async def test_stopping_the_server_during_a_run_logs_no_traceback(tmp_path, sandbox, caplog):
    (folder := tmp_path / "class").mkdir()
    async with hosted(tmp_path, class_path=folder, sandbox=sandbox) as server:
        asking = asyncio.create_task(run(server, "while True: pass"))
        await eventually(lambda: server.gateway.http.state.tasks)
    await asyncio.gather(asking, return_exceptions=True)
    assert [each for each in caplog.records if each.levelno >= logging.WARNING] == []


async def test_a_misnamed_search_does_not_take_the_place_of_the_bot(server, tmp_path):
    await ask(server, "hand_in", {"name": "Sam J.", "code": LEAST_VISITED})
    await ask(server, "hand_in", {"name": "Sam J.", "code": "def a(p): pass", "file": "search.py"})
    files = {file.name: file.read_text() for file in (tmp_path / "class" / "Sam J").iterdir()}
    assert files == {"bot.py": LEAST_VISITED, "search.py": "def a(p): pass"}


async def test_a_hand_in_is_its_senders_until_the_servers_key_releases_it(server, tmp_path, wire):
    def hand_in(name, code, who):
        return ask(server, "hand_in", {"name": name, "code": code}, who)

    await hand_in("Ada", "# first", "a")
    assert (await hand_in("ada", LEAST_VISITED, "a"))["versions"] == 2
    await hand_in("Ada", "def search(problem): pass", "a")
    for name, status in (("ADA", 409), ("cy", 409), ("../x", 400), ("", 400)):
        assert (await hand_in(name, "# another's", "b"))[0] == status
    assert (tmp_path / "class" / "Ada" / "bot.py").read_text() == LEAST_VISITED
    assert (tmp_path / "class" / ".lab" / "earlier" / "Ada" / "1.py").read_text() == "# first"
    watcher = await wire.join(server.url, "watcher")
    while "'Ada'" not in str(watcher.all("players")):
        await watcher.read()
    guests_key = (await wire.join(f"{server.url}/new")).welcome["host_key"]
    assert (await ask(server, "hand_ins", **{"Maze-Host-Key": guests_key}))[0] == 403
    (row,) = await ask(server, "release", {"name": "Ada"}, **{"Maze-Host-Key": "key"})
    assert (row["name"], row["released"]) == ("Ada", True)
    assert (await hand_in("Ada", "# third", "b"))["versions"] == 4


async def test_what_is_too_large_or_wrong_is_refused_with_its_cause(server):
    for path, sent, status, words in (
        ("run", {"code": "#" * 65537}, 413, "64 KiB"),
        ("hand_in", {"name": "Ada", "code": "é" * 40000}, 413, "64 KiB"),
        ("run", {"code": "", "size": "201x201"}, 400, "61x41"),
        ("searches", OPEN | {"width": 62}, 400, "61"),
        ("searches", OPEN | {"goal": 9}, 400, "two tiles of floor"),
        ("searches", OPEN | {"searches": ["best"]}, 400, "one of bfs"),
    ):
        answer = await ask(server, path, sent)
        assert (answer[0], words in answer[1]) == (status, True)


async def test_with_no_class_only_the_searches_work_and_a_password_covers_them(tmp_path):
    async with hosted(tmp_path, password="p") as server:
        known = {"Authorization": "Bearer p"}
        assert (await ask(server, "searches", OPEN))[0] == 401
        assert (await ask(server, "searches", OPEN, **known))[0]["cost"] == 4
        assert (await ask(server, "run", {"code": ""}, **known))[0] == 404
        assert (await http(server.port, "/lab")).status == 404


async def test_a_student_has_one_run_and_is_told_its_place(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    queue = RunQueue()
    try:
        for student in "abbc":
            queue.start(student, partial(time.sleep, 50))
        assert await asyncio.gather(*map(queue.answer, "abcd")) == [0, 1, 2, None]
    finally:
        await queue.close()


@pytest.mark.parametrize(
    ("job", "seconds", "words"),
    [
        (partial(signal.raise_signal, signal.SIGKILL), 60, "process for this run died"),
        (partial(time.sleep, 50), 0.01, "stopped after 0.01 s"),
    ],
)
async def test_a_worker_that_dies_is_told_from_a_run_that_is_too_long(
    monkeypatch, job, seconds, words
):
    monkeypatch.setattr(run_queue, "MOST_SECONDS", seconds)
    queue = RunQueue()
    queue.start("a", job)
    while isinstance(answer := await queue.answer("a"), int):
        pass
    await queue.close()
    assert words in json.loads(answer)["fault"]["text"]
