"""The examples in the docs, run as a reader would run them."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec import json, structs, to_builtins

from maze_server import cli
from maze_shared.protocol import api
from maze_shared.protocol import messages as m
from tests.support.commands import PATIENT_WITH_BOTS, run
from tests.support.searches import TEXTBOOK, best_first
from tests.support.servers import PATIENCE, server_process

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page(name))


FILES = re.findall(
    r"(?s)Save this[^`]*`(\S+)`.*?```python\n(.*?)```", page("bots") + page("teaching")
)
NESTED = m.Player, m.Standing, m.TrailShown, m.MatchTable, m.Score


@pytest.fixture
def folder(tmp_path, sandbox):
    assert len(FILES) == len(blocks("bots", "python") + blocks("teaching", "python")) == 4
    for name, code in FILES:
        (tmp_path / name).write_text(code)
    return tmp_path


@pytest.mark.parametrize("block", blocks("bots", "sh") + blocks("teaching", "sh"))
@pytest.mark.slow
def test_the_commands_work_and_no_bot_goes_wrong(folder, block):
    for line in block.strip().splitlines():
        done = run(*shlex.split(line), cwd=folder, limits=PATIENT_WITH_BOTS)
        assert (done.returncode, done.stderr) == (0, "")
        assert re.search("floodfill|my_bot", done.stdout)
        assert not re.search("crashed|returned|stopped|thought", done.stdout)


@pytest.mark.slow
def test_marking_tells_searches_apart_and_from_those_that_cheat(folder):
    astar = TEXTBOOK["astar"][0]
    for name, like in (("breadth", "bfs"), ("cheapest", "dijkstra"), ("greedy", "greedy")):
        (folder / f"{name}.py").write_text(TEXTBOOK[like][0])
    (folder / "astar.py").write_text(astar)
    (folder / "hasty.py").write_text(best_first("g + 3 * (dx + dy)"))
    (folder / "blind.py").write_text("def search(problem): return ['E']")
    (folder / "short.py").write_text(astar.replace("return steps", "return steps[:-1]"))
    names = "breadth", "cheapest", "astar", "greedy", "hasty", "blind", "short"
    options = "--mud=0.3", "--loops=1", "--start=random", "--goal=random", "--races=5", "--seed=1"
    files = [f"{name}.py" for name in names]
    done = run("maze-lab", "grade", *files, *options, "--json", cwd=folder)
    rows = {Path(row["path"]).stem: row for row in json.decode(done.stdout)["bots"]}
    likes = [rows[name]["like"] for name in ("breadth", "cheapest", "astar", "greedy")]
    assert likes == ["bfs", "dijkstra", "astar", "greedy"]
    assert all(each["cost"] == each["best_cost"] for each in rows["astar"]["runs"])
    assert rows["breadth"]["best_routes"] < rows["astar"]["best_routes"] == 5
    assert rows["hasty"]["best_routes"] < 5 and rows["hasty"]["like"] is None
    assert "never called problem.neighbours" in rows["blind"]["runs"][0]["reason"]
    assert "which is no goal" in rows["short"]["runs"][0]["reason"]


def test_the_teachers_own_level_is_read(tmp_path):
    (tmp_path / "13-hook.toml").write_text(*blocks("teaching", "toml"))
    assert "The hook" in run("maze-lab", "levels", "--levels", tmp_path).stdout


def test_a_students_own_test_passes_and_can_fail(folder):
    assert run(sys.executable, "test_my_bot.py", cwd=folder).returncode == 0
    (folder / "my_bot.py").write_text("def step(view): return 'S'")
    assert "AssertionError" in run(sys.executable, "-B", "test_my_bot.py", cwd=folder).stderr


@pytest.mark.parametrize("fog", [0, 2])
def test_the_first_bot_races_round_after_round(folder, serve, fog):
    server = serve("--size", "11x11", "--fog", fog, "--speed", 500, "--countdown", 0)
    line = "maze-bot", "my_bot.py", "--host", server.url, "--races", 2
    done = run(*line, cwd=folder, limits=PATIENT_WITH_BOTS)
    assert done.returncode == 0
    assert re.findall(r"Race (\d): 1st of 1", done.stdout) == ["1", "2"]


def test_the_client_on_the_protocol_page_wins_a_race():
    (code,) = blocks("protocol", "python")
    with server_process("--maze", "classic", "--speed", 500, "--countdown", 0) as server:
        said = subprocess.check_output([sys.executable, "-c", code, server.url], timeout=PATIENCE)
    assert b"'name': 'Example', 'moves': 30, 'place': 1" in said


def test_the_three_kinds_of_maze_file_are_read(tmp_path):
    found = []
    for text in blocks("mazes", "text"):
        (tmp_path / "maze.txt").write_text(text)
        done = run("maze-lab", "solve", "maze.txt", cwd=tmp_path)
        found += re.findall(r"(?s)as (.+?),.*route of (\d+)", done.stderr + done.stdout)
    assert found == [("a tile grid", "7"), ("a 0/1 matrix", "4"), ("posts and walls", "6")]


@pytest.mark.parametrize("kind", [*m.FROM_CLIENT, *m.FROM_SERVER, *NESTED])
def test_each_message_is_shown_whole_or_has_a_table_of_its_fields_and_an_example(kind):
    name = kind.__name__ if kind in NESTED else m.type_name(kind)
    fields = structs.fields(kind)
    if whole := re.search(rf'(?m)^\| `({{"type": "{name}".*?}})` \|', page("protocol")):
        assert json.decode(whole[1]).keys() - {"type"} == {field.encode_name for field in fields}
        assert isinstance(json.decode(whole[1], type=kind), kind)
        return
    (text,) = re.findall(rf"(?ms)^### `{name}`\n(.*?)^##", page("protocol"))
    rows = dict(re.findall(r"(?m)^\| `(\w+)(\??)` \|", text))
    assert set(rows) == {field.encode_name for field in fields}
    assert not [field.name for field in fields if field.required and rows[field.encode_name]]
    if kind not in NESTED:
        (example,) = re.findall(r"(?s)```json\n(.*?)```", text)
        always = {field for field, optional in rows.items() if not optional}
        assert always <= json.decode(example).keys() - {"type"} <= rows.keys()
        assert isinstance(json.decode(example, type=kind), kind)


def test_each_answer_of_the_api_has_an_example():
    kinds = list[api.ListedRoom], api.Season, api.Leaderboard, api.Daily, api.PlayerPage, api.Merge
    for kind, example in zip(kinds, blocks("protocol", "json")[-len(kinds) :], strict=True):
        assert to_builtins(json.decode(example, type=kind)) == json.decode(example)


def test_every_option_is_described():
    flags = {option for each in cli.serve.params for option in each.opts} - {"--version"}
    described = set(re.findall(r"--[a-z-]+", page("hosting")))
    assert flags - described == {"--chat", "--rated"}  # their opposites are


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for file, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            target = (path.parent / file).resolve() if file else path
            assert target.exists()
            if heading:
                titles = re.findall(r"(?m)^#+ (.*)", PAGES[target].lower())
                assert heading in [re.sub("['`,]", "", title).replace(" ", "-") for title in titles]
