"""In these tables a slash ends a line, and a dot in the expected maze is floor."""

import csv
import os
import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from maze_shared.errors import BadInput, CommandError
from maze_shared.mazes.files.reader import MAX_FILE_BYTES, load_maze_file, read_maze_file
from maze_shared.options.course_factory import CourseFactory
from maze_shared.options.race_options import parse_options

BEND = "#####/#S#E#/#...#/#####"
GAPS = "#S###/#.#.E/#...#/#####"
CELLS = "#####/#S#E#/#.#.#/#...#/#####"

ONE_OF_EACH = {
    "grid": ("#####/#S#E#/#   #/#####", BEND),
    "blocks": ("█████/█A█B█/█   █/█████", BEND),
    "spaced grid": ("# # # # #/# S # E #/# . . . #/# # # # #", BEND),
    "matrix": ("10111/10100/10001/11111", GAPS),
    "spaced matrix": ("1 0 1 1 1/1 0 1 0 0/1 0 0 0 1/1 1 1 1 1", GAPS),
    "csv": ("1,1,1,1,1/1,S,1,F,1/1,0,0,0,1/1,1,1,1,1", BEND),
    "posts": ("+--+--+/|S |G |/+  +  +/|     |/+--+--+", CELLS),
    "zero walls": ("00000/0S0E0/0   0/00000", BEND),
    "two and three": ("1,1,1,1,1/1,2,1,3,1/1,0,0,0,1/1,1,1,1,1", BEND),
    "wide": ("██████████/██S ██ E██/██      ██/██████████", BEND),
    "box": ("┌───┬───┐/│ S │ E │/│   ╵   │/│       │/└───────┘", CELLS),
    "json": ("[[1,0,1,1,1],[1,0,1,0,0],[1,0,0,0,1],[1,1,1,1,1]]", GAPS),
    "pyamaze": (
        '  cell  ,E,W,N,S/"(1, 1)",0,0,0,1/"(2, 1)",1,0,1,0/"(1, 2)",0,0,0,1/"(2, 2)",0,1,1,0',
        "#####/#E#.#/#.#.#/#..S#/#####",
    ),
}
each_kind = pytest.mark.parametrize(("text", "maze"), ONE_OF_EACH.values(), ids=ONE_OF_EACH)


def file_of(text):
    return text if isinstance(text, bytes) else text.replace("/", "\n").encode()


def read(text, wall=None, **ends):
    drawing = read_maze_file(file_of(text), wall, **ends)
    marks = dict.fromkeys(drawing.start, "S") | dict.fromkeys(drawing.goals, "E")
    glyphs = "".join(marks.get(tile, ".#"[kind]) for tile, kind in enumerate(drawing.grid.tiles))
    width = drawing.grid.width
    return "/".join(glyphs[at : at + width] for at in range(0, len(glyphs), width))


@pytest.mark.parametrize(
    ("text", "maze"),
    [
        *ONE_OF_EACH.values(),
        # Tile grids.
        ("%%%%%/%S%E%/%-+~%/%%%%%", BEND),
        ("#####/#S#E#/#***#/#####", BEND),
        ("#####/#S#E#/#\xa0\xa0\xa0#/#####", BEND),
        ("  #####/  #S#E#/  #   #/  #####", BEND),
        ("#####/#S/#  E#/##", "#####/#S.../#..E#/##..."),
        ("S##/   /##E", "S##/.../##E"),
        ("S../.#./##E", "S../.#./##E"),
        ("***/S#E/*#*", ".../S#E/.#."),
        ("S../..E", "S../..E"),
        ("#;#;#;#;#/#;S;#;E;#/#;;;;#/#;#;#;#;#", BEND),
        ("#\t#\t#\t#\t#/#\tS\t#\tE\t#/#\t\t\t\t#/#\t#\t#\t#\t#", BEND),
        # Matrices.
        ("1, 0, 1,/1, 0, 1,/1, 0, 1,", "#S#/#.#/#E#"),
        ('"1";"0";"1"/"1";"0";"1"/;;/"1";"0";"1"', "#S#/#.#/#E#"),
        ("1.0,0.0,1.0/1.0,0.0,1.0/1.0,0.0,1.0", "#S#/#.#/#E#"),
        ("1.00e+00 0.00e+00 1.00e+00/1.00e+00 0.00e+00 1.00e+00", "#S#/#E#"),
        ("1E+00,0E+00,1E+00/１,0,1", "#S#/#E#"),
        ("maze = [/  [1, 0, 1],/  [1, 0, 1],/  [1, 0, 1]/]", "#S#/#.#/#E#"),
        ("[[1 0 1]/ [1 0 1]/ [1 0 1]]", "#S#/#.#/#E#"),
        ("1,,1/1,0,1/1,0,1/1,0,1,", "#S#/#.#/#.#/#E#"),
        ("111/S0E/111", "###/S.E/###"),
        # Lists.
        ('{"maze": [/[/1,/0,/1/],/[/true,/false,/true/]/]}', "#S#/#E#"),
        (
            "m = (  # top/ ('#', 'S', '#'),  # row 1/ ('#', ' ', '#'),/ ('#', 'E', '#'))",
            "#S#/#.#/#E#",
        ),
        ('["#####", "#S#E#",/"#   #", "#####"]', BEND),
        ("[[1. 0. 1.]/ [1. 0. 1.]]", "#S#/#E#"),
        ("a = [[1,0,1],[1,0,1],[1,0,1]]/b = [[1,1,0,1],[1,1,0,1],[1,1,0,1]]", "#S#/#.#/#E#"),
        ("int m[2][3] = {{1, 0, 1}, {1, 0, 1}};", "#S#/#E#"),
        # Box-drawing lines.
        ("╔═╦═╗/║S║E║/║ ║ ║/║   ║/╚═══╝", CELLS),
        ("╔═╦═╗/║S║E║/║   ║/╚═══╝", BEND),
        ("╷ ┌─┐/│ ╵ ╵/└───╴", "#S###/#.#.#/#.#.#/#...E/#####"),
        # Posts and walls.
        ("+-+-+/|S|E|/+ + +/|   |/+-+-+", CELLS),
        ("o---o---o/| S | G |/o   o   o/|       |/o---o---o", CELLS),
        ("+---+---+/| S |   |/|   | E |/+   +   +/|       |/|       |/+---+---+", CELLS),
        ("+--+--+/|S |G |/+     +/|     |/+--+--+", CELLS),
        ("+  +--+/|     |/+--+  +/|      /+--+--+", "#S###/#...#/###.#/#...E/#####"),
        # Ends.
        *((f"#{start} {goal}#", "#S.E#") for start, goal in ("SG", "SF", "AB", "@!", "@*", "PG")),
        ("%P G.%", "#S..E#"),
        ("#E S E#", "#E.S.E#"),
        ("#####/#S# #/#   #/### #", "#####/#S#.#/#...#/###E#"),
        ("# ###/# #E#/#   #/#####", "#S###/#.#E#/#...#/#####"),
        ("#S###/# # #/#   #/### #", "#S###/#.#.#/#...#/###E#"),
        ("11111/12101/10001/11101", "#####/#S#.#/#...#/###E#"),
        (" S/# ###/#   #/### #/   E", ".S.../#.###/#...#/###.#/...E."),
        *(
            (keys.replace("...", "[[1,1,1,1,1],[1,0,1,0,1],[1,0,0,0,1],[1,1,1,1,1]]"), BEND)
            for keys in (
                '{"start": [1, 1], "end": [1, 3], "maze": ...}',
                '{"grid": ..., "goals": [[3, 1]], "start": {"row": 1, "col": 1}}',
                '{"m": ..., "startX": 1, "startY": 1, "end_y": 1, "end_x": 3, "legend": [2, 2]}',
                "maze = .../start = (1, 1)/finish = (1, 3)",
            )
        ),
        # Tables and maps.
        (",0,1,2,3,4/0,1,1,1,1,1/1,1,S,1,E,1/2,1,0,0,0,1/3,1,1,1,1,1", BEND),
        ("row,col,north,south,east,west/1,1,0,0,1,0/1,2,0,0,0,1", "#####/#E.S#/#####"),
        ("cell E W N S/(1, 1) 1 0 0 0/(1, 2) 0 1 0 0", "#####/#E.S#/#####"),
        ("cell,E,W,N,S/1,1,1,0,0,0/1,2,0,1,0,0", "#####/#E.S#/#####"),
        ("cell,E,W,N,S/1,1,１,０,0,0/1,2,0,1,0,0", "#####/#E.S#/#####"),
        ("type octile/height 3/width 5/map/@.@O@/TSSGW/@@T.@", "#S###/#...#/###E#"),
        ("#  ##/#   #/##  #", "#S.##/#...#/##EE#"),
        ("  ###/    #/### #", "S.###/....#/###E#"),
    ],
)
def test_how_a_file_is_read(text, maze):
    assert read(text) == maze


@pytest.mark.parametrize(
    ("text", "wall"),
    [
        ("XXXXX/XSXEX/X###X/xxxxx", "X"),
        ("*****/*S*E*/*   */*****", "*"),
        ("+---+/|S|E|/|   |/+---+", "+-|"),
        ("11111/1S1E1/1   1/11111", "1"),
        ("[[0,0,0,0,0],[0,2,0,3,0],[0,1,1,1,0],[0,0,0,0,0]]", "0"),
    ],
)
def test_the_wall_glyphs_can_be_named(text, wall):
    assert read(text, wall) == BEND


@each_kind
def test_the_way_a_file_was_saved_changes_nothing(text, maze):
    text = text.replace("/", "\n")
    saved = {
        "CRLF": text.replace("\n", "\r\n").encode(),
        "CR": text.replace("\n", "\r").encode(),
        "BOM": text.encode("utf-8-sig"),
        "UTF-16 LE": f"\ufeff{text}".encode("utf-16-le"),
        "UTF-16 BE": f"\ufeff{text}".encode("utf-16-be"),
        "other case": text.swapcase().encode(),
        "blank lines around": f"\n \n{text}\n\n\n".encode(),
        "blank lines between": text.replace("\n", "\n\n").encode(),
        "trailing blanks": text.replace("\n", " \t\n").encode(),
        "DOS end of file": f"{text}\x1a".encode(),
        "Windows-1252 title": "Dédale\n".encode("cp1252") + text.encode(),
    }
    assert {way: read(data) for way, data in saved.items()} == dict.fromkeys(saved, maze)


@each_kind
def test_a_title_changes_nothing(text, maze):
    titles = [
        *("Maze #1", "# Start at S, end at E", "Level 10", "Base", "迷宫", "Maze/=====", "*****"),
        *("5 4", "5x4", "4,5", "11", "type octile/height 4/width 5/map", "sep=,"),
        *("A", "S", "01234", "# 5 x 4", "#4x5#", "########/# Maze #/########"),
    ]
    assert {title: read(f"{title}/{text}") for title in titles} == dict.fromkeys(titles, maze)
    assert read(f"{text}/Solved in 4 moves") == read(f"```/{text}/```") == maze


@pytest.mark.parametrize(
    ("text", "how"),
    [
        ("Title/2 1/#S E#/#####", "a tile grid, marks S and E, 2 lines of text skipped"),
        ("#SEAB#", "a tile grid, marks S and E, A and B taken as floor"),
        ("# ###/# k #/### #", "a tile grid, ends at the two gaps in the border, K taken as floor"),
        (
            "1,1,1/S,,E/1,0,1/1,1,1",
            "a 0/1 matrix whose empty cells, from line 2 on, are taken as floor, marks S and E",
        ),
        ("101/101", "a 0/1 matrix, ends at the two gaps in the border"),
        ("+-+-+/|p g|/+-+-+", "posts and walls, marks P and G"),
    ],
)
def test_the_reading_is_explained(text, how):
    assert read_maze_file(file_of(text)).how == how


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        (" /,,/\t", "it is empty"),
        (b"PK\3\4\0\0", "not a text file"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a picture that can be opened"),
        ("[[1,0,1],[1,0]]", "row 2 has 2 cells, and row 1 has 3"),
        ("[[1,0,1],[1,0,1],[1,", "breaks off after row 2"),
        ('cell,E,W,N,S/"(1, 1)",1,0,0,0/"(1, 2)",0,0,0,0', "line 3 and its neighbour to the W"),
        ('cell,E,W,N,S/"(1, 1)",0,0,0,0/"(2, 2)",0,0,0,0', "lists 2 of its 4 cells"),
        ("+-+-+-+/|     |/+ + + +/|     |/+ + + +/|     |/+-+-+-+", "or --micromouse"),
        ('cell,E,W,N,S/"(1, 1)",n a,0,0,0/"(1, 2)",0,0,0,0', "line 2 is not a cell"),
        ("00000/01110/00000", "if 0 is its wall, give --wall 0"),
        (" _ _/|_  |/|_ _|", "redraw it with #"),
        (b"#####\n#S\xdbE#\n#####", "line 2 is not UTF-8"),
        ("Dear diary/nothing today", "words but no maze"),
        ("XXXXX/XS EX/XXXXX", "no walls.*--wall 'X'"),
        ('cell,E,W,N/"(1, 1)",0,0,0', "header on line 1 has no column S"),
        ("XXXXX/XSXEX/XXXXX", "no likely --wall gives it a route"),
        ("type octile/height 3/width 3/map/@.@/@.@", "header says 3 by 3 tiles, and its 2 rows"),
        ('{"start": [0, 0], "end": [9, 9], "m": [[0,0,1],[1,0,0]]}', "keys put an end in a wall"),
        ('{"start": [0, 0], "end": [1, 2], "m": [[1,1,0],[0,1,1]]}', "give --wall 0"),
        ('<map tilewidth="8"><layer', "Tiled layers cannot be read"),
        ("###/# #/###", "0 gaps.*--start X,Y and --goal X,Y"),
        ("# # #/#   #/## ##", "3 gaps"),
        ("#  E#", "no start: mark one with S"),
        ("#A  #", "no goal: mark one with B"),
        ("Title//#S E#/#   #/#S  #", "start is unclear, with another 'S' on line 5"),
        ("#####/#@**#", r"goal is unclear, with another '\*' on line 2.*--goal"),
        ('<svg xmlns="x"><title>A maze</title>/</svg>', "an SVG, which cannot be read.*PNG"),
        ("$$$$$/$S.E$/$$$$$", r"no walls.*--wall '\$'"),
        ("#####/#S\tE#/#####/#####", "line 2 has a tab"),
        ("#S E#/#####/Second maze/#S E#/#####", "line 3 is text between rows"),
        ("1,0,1,1/1,0,25,1/1,0,1,1", "line 2 has a cell '25'"),
        ("NaN,0,1,1/1,0,1,1/1,0,1,1", "line 1 has a cell 'nan'"),
        ("1,0,1,1/1,0,1,1/1,0,1,#REF!", "line 3 has a cell '#ref!'"),
        ("+--+---+/|S  E  |/+--+---+", "posts on line 1 are unevenly spaced"),
        ("+--+--+/|S  |E|/+--+--+", "line 2 does not line up"),
        pytest.param("#S E" + "#" * 998, "larger than 1001 x 1001", id="wide"),
        pytest.param("#S E#/" + "#   #/" * 1001, "larger than 1001 x 1001", id="tall"),
        pytest.param("#/" * 200_000, "larger than 1001 x 1001", id="endless"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "walls"),
    [
        ("22222/21212/21112/22222", ["2"]),
        ("2 2 2 2 2/2 1 2 1 2/2 1 1 1 2/2 2 2 2 2", ["2"]),
        ("@@@@@/@.T.@/@...@/@@@@@", ["@T", "@"]),
        ("OOXOO/OSOEO/OXXXO/OOOOO", ["O"]),
    ],
)
def test_only_walls_that_work_are_suggested(text, walls):
    with pytest.raises(BadInput) as refusal:
        read_maze_file(file_of(text), start=False, goal=False)
    assert re.findall(r"--wall '(.+?)' \(\d+ wall tiles\): 5 x 4", str(refusal.value)) == walls


def test_ends_that_fit_in_either_order_are_a_guess():
    found = read_maze_file(b'{"start": [0, 0], "end": [0, 2], "m": [[0,0,0],[0,1,1],[0,1,1]]}')
    assert found.goals == {2}
    assert "also fit as X,Y: for that, give --start 0,0 --goal 0,2" in found.how
    assert found.guess_lines()[:4] == [
        "This reading is a guess, so check it: 3 x 3 tiles, start 0,0, goal 2,0, beginning",
        *("S.E", ".##", ".##"),
    ]


def test_a_guess_shows_both_readings_and_a_certain_one_shows_nothing():
    assert read_maze_file(file_of(BEND)).guess_lines() == []
    lines = read_maze_file(file_of("S00/100/11E")).guess_lines()
    assert lines[1:] == [
        *("S..", "#..", "##E"),
        "With --wall 0: 3 x 3 tiles, start 0,0, goal 2,2, beginning",
        *("S##", ".##", "..E"),
    ]


def tiled_map(**layers):
    size = 'width="5" height="4"'
    tags = (
        f'<layer name="{name}" {size}><data encoding="csv">{tiles}</data></layer>'
        for name, tiles in layers.items()
    )
    return f'<map {size} tilewidth="8">{"".join(tags)}</map>'.encode()


def test_a_tiled_map_is_read_from_its_layer_of_walls():
    bend = ",".join("12" if glyph == "#" else "1" for glyph in BEND.replace("/", ""))
    flipped = bend.replace("12", str(2**31 + 12), 1)
    wanted = read_maze_file(file_of(BEND)).grid
    for data, wall in (
        (tiled_map(ground="3," * 19 + "3", top=flipped), None),
        (tiled_map(flowers="4," * 19 + "3", Walls=bend), None),
        (tiled_map(top=bend), "12"),
        (file_of("0,0,0,0,0/0,-1,0,-1,0/0,-1,-1,-1,0/0,0,0,0,0"), None),
    ):
        assert read_maze_file(data, wall, start=False, goal=False).grid == wanted
    with pytest.raises(BadInput, match="name that one 'walls'"):
        read_maze_file(tiled_map(one=bend, two=bend))


def test_a_wall_glyph_that_the_file_lacks_is_refused():
    with pytest.raises(BadInput, match="it has no 'x'"):
        read("#S E#", "x")


def test_an_end_that_an_option_gives_need_not_be_marked():
    assert read_maze_file(b"#S S E#", start=False).goals == {5}
    assert read_maze_file(b"#S #", goal=False).start == {1}
    assert read_maze_file(b"#  #", start=False, goal=False).grid.tiles == b"\1\0\0\1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        # An open border is no door.
        ("......./.S.#.../...#.X./...#.../.......", "no goal.* 1 of 'S', 1 of 'X'"),
        ("...../.S#../..#../.....", "no goal"),
        ("...../.E#../..#../.....", "no start"),
        ("#####/#S.../#.#../#....", "no goal"),
        ("......./###.###/#.....#/###.###/.......", "ends are unclear"),
        # A glyph may be meant, in place of a door.
        ("#####/#S#X#/#   #/### #", "no goal.* 1 of 'X'"),
        ("# ###/#o#x#/#   #/### #", "ends are unclear.* 1 of 'o', 1 of 'x'"),
        ("11111/1S191/10001/11101", "no goal.* 1 of '9'"),
        ("+--+--+/|S |X |/+  +  +/|     |/+--+  +", "no goal.* 1 of 'X'"),
        ("#######/#o..#*#/#o#.#.#/#....*#/#######", r"2 of 'o', 2 of '\*'.*also take a glyph"),
        ("#####/#S $#/#####", r"no goal.* 1 of '\$'"),
        ('{"start": [9, 9], "end": [8, 8], "m": [[1,0,1],[1,0,1],[1,0,1]]}', "keys put an end"),
    ],
)
def test_unclear_ends_are_refused_with_the_glyphs_that_were_seen(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    ["#S###/#+# #/#+++#/###+#", "#S###/# # #/#   #/###x#", "#S###/# #$#/#   #/### #"],
)
def test_a_route_a_gem_or_a_glyph_in_the_door_leaves_the_door_the_goal(text):
    assert read(text) == "#S###/#.#.#/#...#/###E#"


@pytest.mark.parametrize(
    ("text", "maze"),
    [
        ("#####/#v#X#/#   #/#####", BEND),
        ("#####/#v#X#/#S E#/#####", BEND),
        ("1,1,1,1,1/1,v,1,X,1/1,0,0,0,1/1,1,1,1,1", BEND),
        ("██████████/██v ██ X██/██      ██/██████████", BEND),
        ("+--+--+/|v |X |/+  +  +/|     |/+--+--+", CELLS),
        ("+ v +---+/|   | X |/+   +   +/|       |/+---+---+", "#S###/#.#E#/#.#.#/#...#/#####"),
        ("┌───┬───┐/│ v │ X │/│   ╵   │/│       │/└───────┘", CELLS),
        ('{"start": [2, 1], "end": [2, 3], "m": ["#####", "#v#X#", "#   #", "#####"]}', BEND),
        ("v..../.##../...XX", "S..../.##../...EE"),
    ],
)
def test_glyphs_can_be_named_as_the_ends_in_any_format(text, maze):
    assert read(text, start="v", goal="x") == maze


def test_with_one_glyph_named_the_other_end_is_found_as_usual():
    assert read("#####/#S#X#/#   #/#####", goal="x") == BEND
    assert read("#####/#v#.#/#...#/###.#", start="v") == "#####/#S#.#/#...#/###E#"
    assert read('{"start": [1, 1], "m": ["#####", "#.#X#", "#...#", "#####"]}', goal="x") == BEND
    assert read("#@**#", goal="*") == "#SEE#"


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"goal": "q"}, "no 'q' on its floor.* 2 of 'o'"),
        ({"goal": "#"}, "no '#' on its floor"),
        ({"start": "o"}, "start is unclear, with another 'O' on line 1"),
    ],
)
def test_a_glyph_that_cannot_be_that_end_is_refused(ends, cause):
    with pytest.raises(BadInput, match=cause):
        read("#SooE#", **ends)


@pytest.mark.parametrize(
    "text",
    [
        "#####/#S#E#/# $ #/#####",
        "1,1,1,1,1/1,S,1,E,1/1,0,$,0,1/1,1,1,1,1",
        "██████████/██S ██ E██/██   $  ██/██████████",
        "+---+---+/| S | E |/+   +   +/|   $   |/+---+---+",
    ],
)
def test_a_dollar_is_a_gem(text):
    found = read_maze_file(file_of(text))
    assert [found.grid.point(gem) for gem in found.gems] == [(2, found.grid.height - 2)]


def test_dollars_that_cannot_be_gems_are_not():
    many = read_maze_file(b"#S" + b"$" * 15 + b"E#")
    assert (many.gems, many.is_guess) == ((), True)
    assert "$ (there are over 14) taken as floor" in many.how
    assert read_maze_file(b"#S $#", goal="$").gems == ()
    assert read_maze_file(b"$S E$", "$").gems == ()


def test_the_largest_maze_is_read():
    grid = read_maze_file(b"S" + b"#" * 999 + b"E\n" + (b"#" * 1001 + b"\n") * 1000).grid
    assert (grid.width, grid.height) == (1001, 1001)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent", "give a maze file"), ("", "give a maze file"), ("huge", "larger than 16 MiB")],
)
def test_a_file_that_cannot_be_loaded_is_named(tmp_path, name, cause):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(BadInput, match=cause) as refusal:
        load_maze_file(str(tmp_path / name), None, start=True, goal=True)
    assert str(refusal.value).startswith(f"{tmp_path / name}: ")


@st.composite
def spoilt_files(draw):
    glyphs = list(draw(st.sampled_from([text for text, _ in ONE_OF_EACH.values()])))
    for at in draw(st.lists(st.integers(0, len(glyphs) - 1), max_size=6)):
        glyphs[at] = draw(st.sampled_from(["", *'#SE01+-|,;"[]\t /İ']))
    return "".join(glyphs)


any_file = spoilt_files() | st.text('#se01,;" /', max_size=30) | st.binary(max_size=30)


@given(any_file)
@example("se/#s# s./  / /es/  //s s ")
@example(' e1s1"/\t00,,/1,/ /s;s/1')
def test_any_file_is_either_read_or_refused_in_one_line(text):
    check_is_read_or_refused(text)


@pytest.mark.slow
@settings(max_examples=400)
@given(any_file)
def test_many_more_files_are_either_read_or_refused(text):
    check_is_read_or_refused(text)


def check_is_read_or_refused(text):
    try:
        drawing = read_maze_file(file_of(text))
    except BadInput as refusal:
        assert "\n" not in str(refusal)
    else:
        grid = drawing.grid
        assert len(grid.tiles) == grid.width * grid.height
        assert {grid.tiles[tile] for tile in drawing.start | drawing.goals} == {0}


def corpus():
    if not (folder := os.environ.get("MAZE_CORPUS")):
        why = "set MAZE_CORPUS to a folder of other people's mazes, listed in its expected.tsv"
        return [pytest.param(None, None, marks=pytest.mark.skip(reason=why))]
    return [
        pytest.param(table.with_name(row["file"]), row, id=row["file"])
        for table in sorted(Path(folder).rglob("expected.tsv"))
        for row in csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    ]


@pytest.mark.parametrize(("file", "row"), corpus())
def test_other_peoples_mazes(file, row):
    flags = (flag.split() for flag in row["options"].split("--")[1:])
    options = {name: value[0] if value else True for name, *value in flags}
    # An answer in words is such as "11 x 7, @ is wall, route 8".
    answer = row.get("right answer") or f"route {row['route']}"
    try:
        course = CourseFactory.of(parse_options({"maze": file, **options})).course(0)
    except CommandError as problem:
        assert "--start" in str(problem) and "--goal" in str(problem)
        if named := re.search(r"refusal that names (\S)(?: and (\S))?", answer):
            assert all(f"'{glyph}'" in str(problem) for glyph in filter(None, named.groups()))
        else:
            assert {1: "no route", 2: "refused"}[problem.status] == row.get("route")
        return
    assert re.search(rf"\broute {course.shortest}\b", answer)
    if size := re.match(r"(\d+) x (\d+),", answer):
        assert (course.maze.width, course.maze.height) == (int(size[1]), int(size[2]))
    if "one gem" in answer:
        assert len(course.maze.gems) == 1
