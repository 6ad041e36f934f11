import msgpack
import pytest
from msgspec.structs import replace

from maze_shared.errors import BadInput
from maze_shared.protocol.messages import Spot
from maze_shared.replays.playback import find_fault
from maze_shared.replays.replay import (
    MAX_REPLAY_BYTES,
    parse_replay,
    read_replay_file,
    replay_bytes,
    write_replay_file,
)

HEAD = b"MAZEREPLAY\x01"
ANN = {"id": 1, "name": "Ann", "bot": False, "joined_ms": 0, "steps": "SEEN", "waits": [1000] * 4}
FIELDS = {
    "started": "2026-01-02T03:04:05Z",
    "width": 5,
    "height": 4,
    "walls": bytes([0b11111101, 0b01100011, 0b11110000]),
    "start": [1, 1],
    "goals": [[3, 1]],
    "seed": 7,
    "shortest": 4,
    "speed": 10,
    "fog": 1,
    "grace_ms": 1000,
    "time_limit_ms": 60_000,
    "ended_ms": 1400,
    "racers": [
        ANN,
        ANN | {"id": 2, "name": "Zoë", "steps": "ESUSEEN", "waits": [1000] * 7},
        {"id": 3, "name": "dfs", "bot": True, "joined_ms": 250, "steps": "SE", "waits": [2500, 0]},
    ],
    "standings": [
        {"id": 1, "name": "Ann", "moves": 4, "place": 1, "time_ms": 400},
        {"id": 2, "name": "Zoë", "moves": 4, "place": 2, "time_ms": 700},
        {"id": 3, "name": "dfs", "moves": 2},
    ],
}


def file_with(**changes):
    return HEAD + msgpack.packb(FIELDS | changes)


def test_a_race_is_written_as_these_very_bytes(replay, version_1):
    assert replay_bytes(replay) == file_with() == (version_1 / "race.mazereplay").read_bytes()


def test_a_version_1_replay_opens_whole_and_verifies(replay, version_1):
    opened = parse_replay(read_replay_file(version_1 / "race.mazereplay"))
    assert opened == replay
    assert find_fault(opened) is None


def test_fields_from_a_later_release_are_ignored(replay):
    assert parse_replay(file_with(weather="fine")) == replay


def test_a_replay_cut_anywhere_is_refused():
    whole = file_with()
    for length in range(len(whole)):
        with pytest.raises(BadInput, match=r"cut short|not a Maze Race replay"):
            parse_replay(whole[:length])


def test_a_replay_damaged_anywhere_is_refused_or_judged():
    whole, verdicts = file_with(), set()
    for at in range(len(whole)):
        for byte in (0x00, 0x7F, 0xC0, whole[at] ^ 1):
            try:
                opened = parse_replay(whole[:at] + bytes([byte]) + whole[at + 1 :])
            except BadInput:
                verdicts.add("refused")
            else:
                verdicts.add("false" if find_fault(opened) else "true")
    assert verdicts == {"refused", "false", "true"}


UNREADABLE = {
    "not a Maze Race replay": b"SQLite format 3\0",
    "version 5 replay: upgrade": b"MAZEREPLAY\x05\x80",
    "not one whole": file_with() + b"\0",
    "walls do not match": file_with(width=50),
    "outside the maze": file_with(start=[5, 0]),
    "speed": file_with(speed=0),
    "one id": file_with(racers=[ANN, ANN]),
    "differ in number": file_with(racers=[ANN | {"steps": "S"}]),
    r"racers\[0\].steps": file_with(racers=[ANN | {"steps": "JUMP"}]),
    r"racers\[0\].waits": file_with(racers=[ANN | {"waits": [1000, -1, 1, 1]}]),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_a_file_that_is_no_replay_is_refused_with_its_cause(cause):
    with pytest.raises(BadInput, match=cause):
        parse_replay(UNREADABLE[cause])


def test_an_oversized_file_is_refused_without_being_read_whole(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.write(file_with())
        file.truncate(2 * MAX_REPLAY_BYTES)
    data = read_replay_file(tmp_path / "huge")
    assert len(data) == MAX_REPLAY_BYTES + 1
    with pytest.raises(BadInput, match="larger than any replay"):
        parse_replay(data)


def test_a_strangers_text_is_cleaned_before_it_is_shown():
    name = {"name": "\x1b[2JAnn"}
    standing = FIELDS["standings"][0] | name
    opened = parse_replay(file_with(started="\anow\n", racers=[ANN | name], standings=[standing]))
    assert opened.started == "now"
    assert opened.racers[0].name == opened.standings[0].name == "[2JAnn"


@pytest.mark.parametrize(
    ("change", "comparable"),
    [
        ({"seed": None, "grace_ms": 5, "racers": []}, True),
        ({"speed": 11}, False),
        ({"fog": 0}, False),
        ({"start": Spot(1, 2)}, False),
        ({"goals": [Spot(3, 2)]}, False),
        ({"walls": bytes(3)}, False),
    ],
)
def test_a_course_is_its_maze_speed_and_fog(replay, change, comparable):
    assert (replace(replay, **change).course_id() == replay.course_id()) == comparable


def test_saving_twice_is_harmless_but_never_overwrites_something_else(tmp_path):
    path = tmp_path / "race.mazereplay"
    write_replay_file(path, b"first")
    write_replay_file(path, b"first")
    with pytest.raises(BadInput, match="cannot save"):
        write_replay_file(path, b"second")
    assert path.read_bytes() == b"first"


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadInput, match="absent"):
        read_replay_file(tmp_path / "absent")


def test_a_gem_race_is_version_2_with_a_course_of_its_own(version_1):
    file = (version_1.with_name("v2") / "gems.mazereplay").read_bytes()
    replay = parse_replay(file)
    assert (file[10], len(replay.gems), find_fault(replay), replay_bytes(replay)) == (
        2,
        3,
        None,
        file,
    )
    plain = replace(replay, gems=None)
    assert (replay_bytes(plain)[10], plain.course_id() != replay.course_id()) == (1, True)


def test_a_version_3_replay_of_the_release_still_proves_its_scores(version_1):
    replay = parse_replay((version_1.with_name("v3") / "hunt.mazereplay").read_bytes())
    scores = [(row.name, row.score) for row in replay.standings]
    assert (scores, find_fault(replay)) == ([("astar", 4), ("floodfill", 3), ("dfs", 0)], None)
