"""Each usual mistake, with the line and the advice that a student is given."""

import pytest

from maze_shared.classroom.run_ahead import run_ahead
from maze_shared.classroom.sandbox import Code
from tests.support.mazes import maze

HALL = maze("#####", "#S E#", "#####")
STEP = "def step(view):\n "


@pytest.mark.parametrize(
    ("code", "line", "advice"),
    [
        ("def step(view)\n pass", 1, "missing colon"),
        ("def step(view):\n        x = 1\n\treturn x", 3, "mixes tabs and spaces"),
        (STEP + "return “E”", 2, "curly quotes"),
        (STEP + "return 'E’", 2, "curly quotes"),
        (STEP + "if '“' pass", 2, "missing colon"),
        (STEP + "return\N{NO-BREAK SPACE}'E'", 2, "no-break space"),
        ("\n" + STEP + "pass", 2, "must end with a return"),
        ("\ndef step():\n pass", 2, "def step(view)"),
        ("def stpe(view): pass", None, "be spelt just so"),
        (STEP + "view.memory = {}", 2, "not replaced"),
        (STEP + "random.choice('NS')", 2, "Import it"),
        (STEP + "queue.append(1)", 2, "Check its spelling"),
        (STEP + "return view.exits", 1, "needs brackets"),
        (STEP + "return 'east'", 1, "in capitals"),
        (STEP + "view.visits('N')", 2, "needs a point"),
        (STEP + "return 'N'", None, "Step through the run"),
        ("name = input()", 1, "Take the input() out"),
        ("import sys\nsys.exit('give a file')", 2, 'if __name__ == "__main__"'),
        ("import sys\nfile = sys.argv[1]", 2, 'if __name__ == "__main__"'),
        ("open('maze.txt')", 1, 'if __name__ == "__main__"'),
        ("first = [][0]", 1, "shorter than that"),
        ("import heapq\nheapq.heapify([(1, {}), (1, {2: 3})])", 2, "tie-breaker"),
        ("1 < None", 1, "wrong kind"),
    ],
)
def test_a_mistake_has_its_line_and_advice(sandbox, tmp_path, code, line, advice):
    (tmp_path / "bot.py").write_text(code, "utf-8")
    failure = run_ahead(Code(sandbox, tmp_path, "bot.py"), HALL, 0, 1, 10).failure
    assert (failure.line, advice in failure.advice) == (line, True), failure.advice
