"""Signing in, running and handing in, and the teacher's requests, as the lab's pages send them."""

import asyncio
import csv
import errno
import io
import json
import logging
import shutil
from pathlib import Path

import pytest

from maze_server.classroom import work_store
from maze_server.classroom.final_runs import class_player_id
from maze_server.classroom.run_queue import RunQueue
from maze_server.programmes.plain import ScriptsWanted
from maze_shared.modes.race import FirstToGoal
from maze_shared.processes import WorkerDied
from maze_shared.rules.mode import Rules
from tests.support.bots import LEAST_VISITED
from tests.support.commands import run as run_command
from tests.support.levels import MODELS
from tests.support.maze_lab import write_files
from tests.support.mazes import course
from tests.support.searches import TEXTBOOK
from tests.support.servers import eventually, hosted
from tests.support.wire import http

OPEN = {"width": 3, "height": 3, "tiles": "." * 9, "start": 0, "goal": 8, "searches": ["bfs"]}
V3_CLASS = Path(__file__).parents[2] / "fixtures" / "v3" / "class"
CANVAS = """Student,ID,SIS User ID,Section,Essay (12)
    Points Possible,,,,20
"Núñez, Zoë",101,z1,9B,18
"Lee, Sam",102,s2,9B,
"""


class Visitor:
    def __init__(self, server, **headers):
        self.server = server
        self.headers = {name.replace("_", "-"): value for name, value in headers.items()}

    async def ask(self, path, sent=None):
        answer = await http(self.server.port, f"/api/lab/{path}", headers=self.headers, sent=sent)
        if answer.status == 200:
            return json.loads(answer.body)
        return answer.status, answer.body.decode()

    async def run(self, level, code, **how):
        wanted = {"level": level, "code": code, **how}
        answer = await self.ask("run", wanted)
        while "place" in answer:
            answer = await self.ask("run", wanted | {"again": True})
        return answer

    async def hand_in(self, level, code):
        return (await self.run(level, code, hand_in=True))["text"]

    async def versions(self, level):
        return [each["code"] for each in (await self.ask("work", {"level": level}))["versions"]]

    async def students(self):
        return {each["name"]: each for each in (await self.ask("students"))["students"]}

    async def change(self, student, action, to=""):
        return await self.ask("change", {"student": student["id"], "action": action, "to": to})


async def sign_in(server, name="", code=""):
    token = await Visitor(server).ask("sign_in", {"name": name, "code": code})
    return Visitor(server, Maze_Token=token) if isinstance(token, str) else token


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


@pytest.fixture
def lab(tmp_path, folder, sandbox):
    return lambda: hosted(tmp_path, class_path=folder, sandbox=sandbox, host_key="key")


@pytest.fixture
async def server(lab):
    async with lab() as running:
        yield running


@pytest.fixture
def teacher(server):
    return Visitor(server, Maze_Host_Key="key")


async def test_a_run_has_each_step_with_its_print_and_marks_or_else_its_fault(server, teacher):
    ada = await sign_in(server, "Ada")
    code = "def step(view):\n print(view.fog)\n view.mark((1, 0), 'red')\n return nope"
    for _ in range(3):
        (run,) = (done := await ada.run("wall", code))["runs"]
    assert (run["line"], run["frames"][0][2:]) == (4, ["1\n", [[1, "red", None]]])
    assert "Check its spelling" in done["checks"][0]["advice"]
    (progress,) = (await teacher.students())["Ada"]["progress"]
    assert (progress["failures"], "NameError" in progress["error"]) == (3, True)
    trying = {"seed": 4, "size": "7x5", "fog": 3}
    (run,) = (await ada.run("wall", MODELS["wall"], trying=trying))["runs"]
    assert (run["course"]["width"], run["course"]["fog"], run["text"][:8]) == (7, 3, "Finished")
    assert "61x41" in (await ada.run("wall", "", trying=trying | {"size": "201x201"}))["text"]


async def test_the_best_hand_in_counts_and_the_final_is_the_latest_that_loads(server, folder):
    ada = await sign_in(server, "Ada")
    wasteful = 'def route(): return list("NEEE")'
    again = MODELS["east"] + "# tidier"
    assert await ada.hand_in("east", MODELS["east"]) == "Handed in: 10 of 10 points."
    assert "7 of 10 points, so your earlier" in await ada.hand_in("east", wasteful)
    assert (folder / "Ada/levels/east.py").read_text() == MODELS["east"]
    await asyncio.gather(ada.hand_in("east", again), ada.hand_in("east", again))
    assert (folder / "Ada/levels/east.py").read_text() == again
    assert await ada.versions("east") == [again, wasteful, MODELS["east"]]

    crashes = "def step(view): 1 / 0"
    assert await ada.hand_in("final", crashes) == "Handed in: 0 of 10 points."
    assert "Not handed in" in await ada.hand_in("final", "def step(view)\n return 'E'")
    await ada.hand_in("bfs", TEXTBOOK["bfs"][0] + "def step(point): pass")
    assert (folder / "Ada/bot.py").read_text() == crashes
    progress = (await ada.ask("student"))["progress"]
    on_the_page = {each["level"]: each["points"] for each in progress}
    assert on_the_page == {"east": 10, "bfs": 10, "final": 0}


async def test_a_student_outlasts_a_restart_and_nobody_else_gets_their_work(lab, folder):
    name = "María-José de la Cruz O'Brien-Fitzgerald / Jr."
    write_files(folder, {"cy.py": LEAST_VISITED})
    async with lab() as server:
        maria = await sign_in(server, name)
        await maria.ask("draft", {"level": "east", "code": "# mine", "revision": 0})
        for taken in (name.upper(), "Cy"):
            assert "has been used" in (await sign_in(server, taken))[1]
        assert (await sign_in(server, name, "AAAAAAAA"))[0] == 403
        other = await sign_in(server, "../x")
        assert "# mine" not in str(await other.ask("work", {"level": "east"}))
    async with lab() as maria.server:
        student = await maria.ask("student")
        elsewhere = await sign_in(maria.server, code=f" {student['code'].lower()}")
        assert (await elsewhere.ask("work", {"level": "east"}))["draft"] == "# mine"
        assert (student["name"], len(student["code"])) == (name, 8)
        await Visitor(maria.server, Maze_Host_Key="key").change(student, "new_code")
        assert (await maria.ask("student"))[0] == 403
        assert (await sign_in(maria.server, code=student["code"]))[0] == 403
    assert (folder / ".lab").stat().st_mode & 0o077 == 0


async def test_a_draft_that_another_tab_writes_over_or_that_is_replaced_is_kept(server):
    ada = await sign_in(server, "Ada")
    for code, revision, keep in (("# one", 0, False), ("# two", 0, False), ("# three", 2, True)):
        await ada.ask("draft", {"level": "east", "code": code, "revision": revision, "keep": keep})
    assert await ada.versions("east") == ["# three", "# one"]


async def test_on_a_full_disk_nothing_shows_as_handed_in(server, teacher, monkeypatch):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    ada = await sign_in(server, "Ada")
    monkeypatch.setattr(work_store, "write_atomically", full)
    assert (await ada.run("east", MODELS["east"], hand_in=True))[0] == 503
    assert (await ada.run("east", MODELS["east"]))["text"] == "This earns 10 of 10 points."
    assert (await teacher.students())["Ada"]["progress"] == []


async def test_a_student_or_a_guests_host_reaches_nothing_of_the_teachers(server, wire):
    ada = await sign_in(server, "Ada")
    id = (await ada.ask("student"))["id"]
    guests_key = (await wire.join(f"{server.url}/new")).welcome["host_key"]
    guest = Visitor(server, Maze_Host_Key=guests_key, Maze_Student=id)
    assert (await guest.ask("work", {"level": "east"}))[0] == 403
    assert (await ada.ask("students"))[0] == 403
    assert (await ada.ask("marks", {"again": False}))[0] == 403
    assert (await ada.change({"id": id}, "remove"))[0] == 403
    assert (await Visitor(server).run("east", ""))[0] == 403


async def test_a_folder_of_version_3_opens_whole_and_keeps_its_ratings(lab, folder, wire):
    shutil.copytree(V3_CLASS, folder, dirs_exist_ok=True)
    kept = {path.read_text() for path in V3_CLASS.rglob("*.py") if "Sam" in path.parts}
    async with lab() as server:
        teacher = Visitor(server, Maze_Host_Key="key")
        students = await teacher.students()
        assert list(students) == ["Jo K", "Sam"]
        assert (await sign_in(server, "sam"))[0] == 400
        sam = await sign_in(server, "Sam", students["Sam"]["code"])
        assert (await sam.ask("work", {"level": "final"}))["draft"] == LEAST_VISITED
        bots, searches = await sam.versions("final"), await sam.versions("bfs")
        assert (len(bots), len(searches), {*bots, *searches}) == (2, 2, kept)
        await teacher.change(students["Sam"], "rename", "Samuel Lee")
        (bot,) = await server._classroom.run(scripts_wanted())
        assert (bot.name, bot.player) == ("Samuel Lee", class_player_id("Sam"))
        await teacher.change(students["Sam"], "remove")
        assert await server._classroom.run(scripts_wanted()) == []
        assert (await sam.ask("student"))[0] == 403
        await teacher.change(students["Sam"], "restore")
        assert await sam.versions("final") == bots
    for path in V3_CLASS.rglob("*.*"):
        if path.is_file():
            assert (folder / path.relative_to(V3_CLASS)).read_bytes() == path.read_bytes()


def scripts_wanted():
    rules = Rules(FirstToGoal, 10, 0, 0, 60_000)
    return ScriptsWanted(1, course("#####", "#S E#", "#####"), rules)


@pytest.mark.slow
async def test_a_class_list_keeps_folders_and_its_gradebook_gets_the_commands_points(
    server, teacher, folder
):
    files = {"zoe nunez/levels/east.py": MODELS["east"], "Sammy/levels/bfs.py": MODELS["bfs"]}
    write_files(folder, files | {"=cmd/levels/east.py": "", "class.csv": CANVAS})
    students = await teacher.students()
    listed = {name: each["is_listed"] for name, each in students.items()}
    assert listed == {"=cmd": False, "Sam Lee": True, "Sammy": False, "Zoë Núñez": True}
    assert "sign-in code" in (await sign_in(server, "Somebody New"))[1]
    assert (
        "would be lost"
        in (await teacher.change(students["Sammy"], "match", students["Zoë Núñez"]["id"]))[1]
    )
    await teacher.change(students["Sammy"], "match", students["Sam Lee"]["id"])
    sam = await sign_in(server, code=students["Sam Lee"]["code"])
    assert await sam.versions("bfs") == [MODELS["bfs"]]

    answer = await teacher.ask("marks", {"again": False})
    while "marks" not in answer:
        answer = await teacher.ask("marks", {"again": True})
    rows = list(csv.reader(io.StringIO(answer["gradebook"].removeprefix("\ufeff"))))
    assert [row[:5] + row[10:11] for row in rows] == [
        ["Student", "ID", "SIS User ID", "Section", "Maze east", "Maze bfs"],
        ["Points Possible", "", "", "", "10", "10"],
        ["Núñez, Zoë", "101", "z1", "9B", "10", "0"],
        ["Lee, Sam", "102", "s2", "9B", "0", "10"],
    ]
    assert '"\'=cmd"' in answer["marks"]
    line = "grade", folder, "--level", "all", "--seed", answer["seed"], "--csv"
    assert answer["marks"] == "\ufeff" + run_command("maze-lab", *line).stdout

    write_files(folder, {"class.csv": "Ada,Bob,Cy"})
    assert "line 1 has several cells" in (await teacher.ask("students"))["notes"][0]
    assert (await sam.ask("student"))["name"] == "Sam Lee"


async def test_a_run_whose_process_dies_earns_nothing_and_says_so(server, monkeypatch, folder):
    async def die(self, job):
        raise WorkerDied("its process was ended by signal 9")

    monkeypatch.setattr(RunQueue, "run", die)
    answer = await (await sign_in(server, "Ada")).run("east", MODELS["east"], hand_in=True)
    assert (answer["is_refusal"], "could not run it" in answer["text"]) == (True, True)
    assert not (folder / "Ada").exists()


async def test_with_a_zip_code_runs_with_no_sign_in_and_no_hand_in(tmp_path, folder, sandbox):
    zipped = shutil.make_archive(folder, "zip", write_files(folder, {"cy.py": LEAST_VISITED}))
    async with hosted(tmp_path, class_path=Path(zipped), sandbox=sandbox) as server:
        anyone = Visitor(server, Maze_Secret="a" * 22)
        assert (await anyone.run("east", MODELS["east"]))["text"] == "This earns 10 of 10 points."
        assert (await anyone.run("east", MODELS["east"], hand_in=True))[0] == 400
        assert (await sign_in(server, "Ada"))[0] == 404


async def test_stopping_the_server_during_a_run_logs_no_traceback(lab, caplog):
    async with lab() as server:
        ada = await sign_in(server, "Ada")
        asking = asyncio.create_task(ada.run("east", "while True: pass"))
        await eventually(lambda: server._lab._api._runs and server._lab._api._runs._runs)
    await asyncio.gather(asking, return_exceptions=True)
    assert [each for each in caplog.records if each.levelno >= logging.WARNING] == []


async def test_what_is_too_large_or_wrong_is_refused_with_its_cause(server):
    ada = await sign_in(server, "Ada")
    for path, sent, status, words in (
        ("run", {"level": "east", "code": "#" * 65537}, 413, "64 KiB"),
        ("draft", {"level": "east", "code": "é" * 40000, "revision": 0}, 413, "64 KiB"),
        ("run", {"level": "../west", "code": ""}, 404, "that level"),
        ("sign_in", {"name": " \u200b", "code": ""}, 400, "Type a name"),
        ("sign_in", {"name": "a" * 101, "code": ""}, 400, "100 letters"),
        ("searches", OPEN | {"width": 62}, 400, "61"),
        ("searches", OPEN | {"goal": 9}, 400, "two tiles of floor"),
        ("searches", OPEN | {"searches": ["best"]}, 400, "one of bfs"),
    ):
        answer = await ada.ask(path, sent)
        assert (answer[0], words in answer[1]) == (status, True)


async def test_with_no_class_only_the_searches_work_and_a_password_covers_them(tmp_path):
    async with hosted(tmp_path, password="p") as server:
        known = Visitor(server, Authorization="Bearer p")
        assert (await Visitor(server).ask("searches", OPEN))[0] == 401
        assert (await known.ask("searches", OPEN))[0]["cost"] == 4
        assert (await known.run("east", ""))[0] == 404
        assert (await http(server.port, "/lab")).status == 404
