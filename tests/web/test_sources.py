"""What holds of the page's files, with no browser: its colours, its styles and its names."""

import itertools
import math
import re
from pathlib import Path

import maze_web
from maze_shared.protocol.looks import TEAMS
from tests.support.node import run_in_node

WEB = Path(maze_web.__file__).parent
# Full deuteranopia in linear RGB (Machado, Oliveira and Fernandes, 2009), and Oklab's two steps.
DEUTERANOPIA = [(0.3673, 0.8606, -0.228), (0.2801, 0.6725, 0.0474), (-0.0118, 0.0429, 0.9689)]
TO_CONES = [(0.4122, 0.5363, 0.0514), (0.2119, 0.6807, 0.1074), (0.0883, 0.2817, 0.63)]
TO_OKLAB = [(0.2105, 0.7936, -0.0041), (1.978, -2.4286, 0.4506), (0.0259, 0.7828, -0.8087)]
LEAST_GAP = 0.09  # in Oklab, where about 0.02 can just be seen


def times(matrix, vector):
    return [sum(a * b for a, b in zip(row, vector, strict=True)) for row in matrix]


def seen_with_no_green_cones(colour):
    linear = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(colour)]
    seen = [min(max(part, 0), 1) for part in times(DEUTERANOPIA, linear)]
    return times(TO_OKLAB, [cone ** (1 / 3) for cone in times(TO_CONES, seen)])


def test_no_two_racers_colours_are_alike_under_deuteranopia():
    styles = (WEB / "styles" / "base.css").read_text("utf-8")
    colours = re.findall(r"#(\w{6})", re.search(r"--racers:([^;]*);", styles)[1])
    pairs = itertools.combinations(map(seen_with_no_green_cones, colours), 2)
    assert len(colours) == 12
    assert min(math.dist(*pair) for pair in pairs) > LEAST_GAP


def test_each_style_sheet_keeps_under_its_own_class():
    for sheet in (*WEB.glob("parts/*.css"), *WEB.glob("screens/*.css")):
        rules = re.sub(r"(?s)/\*.*?\*/|:[^;{}]*;", "", sheet.read_text("utf-8"))
        selectors = re.findall(r"(?m)^ *((?!@|from|to )\S.*)(?: \{|,)$", rules)
        own = "." + sheet.stem.replace("_", "-")
        assert [each for each in selectors if not each.startswith(own)] == [], sheet.name


def test_the_teams_are_the_servers():
    function = "() => TEAMS.map(({ name }) => name)"
    assert run_in_node({"drawing/teams": "TEAMS"}, function, [0]) == [list(TEAMS)]


def test_a_name_is_cut_where_it_does_not_differ():
    cases = {
        ("wall-follower", "wall-follower 2", "wall-follower 12"): ["", " 2", " 12"],
        ("Alexandra Smith", "Alexandra Jones", "Alex"): [" Smith", " Jones", ""],
        ("Christopher", "Christophel"): ["r", "l"],
        ("player10", "player11"): ["10", "11"],
        ("Astronaut👩‍🚀", "Astronaut👩‍🔬"): ["", ""],
    }
    function = "(names) => names.map((name) => splitNames(names).get(name)[1])"
    ends = run_in_node({"core/names": "splitNames"}, function, list(cases))
    assert ends == list(cases.values())
