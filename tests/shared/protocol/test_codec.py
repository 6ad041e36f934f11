import json

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maze_shared.protocol import messages as m
from maze_shared.protocol.codec import ProtocolError, encode, from_client, from_server
from maze_shared.protocol.json_codec import from_browser

HELLO = {"type": "hello", "protocol": 1, "role": "racer"}
MOVE = {"type": "move", "race": 1, "seq": 1, "steps": "NESWU"}
TICK = {"type": "tick", "racers": [[1, 2, 3, 4]]}
ANN = {"id": 1, "name": "Ann"}
COURSE = {
    **{"type": "course", "race": 1, "width": 3, "height": 1, "start": [0, 0], "goals": [[2, 0]]},
    **{"speed": 20, "fog": 0, "walls": b"\0"},
}

CLIENT_SAYS = [
    HELLO,
    HELLO | {"name": "Ann", "password": "p", "host_key": "k", "token": "t", "settings": {"fog": 1}},
    {"type": "ready", "ready": False},
    MOVE,
    {"type": "start"},
    {"type": "kick", "id": 0},
]
SERVER_SAYS = [
    {
        "type": "welcome",
        "protocol": 1,
        "features": [],
        "room": "R",
        "race": 0,
        "seq": 0,
        "trail": "",
    },
    {
        "type": "players",
        "changed": [ANN | {"bot": False, "ready": False, "connected": True, "wins": 0}],
        "left": [2],
    },
    {"type": "lobby", "min_players": 1},
    COURSE,
    {"type": "reveal", "floor": [1], "wall": []},
    {"type": "phase", "phase": "countdown", "race": 1, "clock_ms": -3000},
    TICK,
    {"type": "refused", "race": 1, "seq": 2, "reason": "a later version's reason"},
    {"type": "win", "race": 1, "winners": [1], "time_ms": 100},
    {"type": "results", "race": 1, "standings": [ANN | {"moves": 0}], "shortest": 2, "seed": 0},
    {"type": "error", "code": "a later version's code", "message": "No."},
]
EVERYTHING = [
    pytest.param(decode, fields, id=fields["type"])
    for decode, says in ((from_client, CLIENT_SAYS), (from_server, SERVER_SAYS))
    for fields in says
]


@pytest.mark.parametrize(("decode", "fields"), EVERYTHING)
def test_a_message_travels_as_a_plain_map_and_unknown_fields_are_ignored(decode, fields):
    message = decode(msgpack.packb(fields | {"novelty": [{"a": msgpack.ExtType(5, b"")}]}))
    assert msgpack.unpackb(encode(message)) == fields


def as_floats(value):
    if isinstance(value, dict):
        return {key: as_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(as_floats, value))
    return float(value) if type(value) is int else value


@pytest.mark.parametrize(("decode", "fields"), EVERYTHING)
def test_a_whole_float_will_do_for_any_integer(decode, fields):
    assert encode(decode(msgpack.packb(as_floats(fields)))) == encode(decode(msgpack.packb(fields)))


@pytest.mark.parametrize("start", [b"", b"\x81\xa1x"])
def test_lengths_that_lie_are_found_before_anything_is_built(monkeypatch, start):
    monkeypatch.delattr(msgpack, "unpackb")
    with pytest.raises(ProtocolError):
        from_client(start + b"\xdc\x0b\xb8" * 1000)


def test_the_bytes_of_a_tick():
    tick = m.Tick([m.Row(1, 2, 3, 4)])
    assert encode(tick) == b"\x82\xa4type\xa4tick\xa6racers\x91\x94\x01\x02\x03\x04"


@pytest.mark.parametrize("steps", ["", *"NESWU", "NN", "NESWU"])
def test_a_move_of_any_length_is_a_plain_move_in_both_formats(steps):
    fields = MOVE | {"race": 2, "seq": 3, "steps": steps}
    assert from_client(msgpack.packb(fields)) == m.Move(2, 3, steps)
    assert from_browser(json.dumps(fields).encode()) == m.Move(2, 3, steps)


@pytest.mark.parametrize("steps", ["x", "xN", "NxN", "Nx", "N N", "N\n", "N\0", "NÉN"])
def test_a_wrong_letter_anywhere_in_a_move_is_refused_in_both_formats(steps):
    fields = MOVE | {"steps": steps}
    with pytest.raises(ProtocolError, match="steps"):
        from_client(msgpack.packb(fields))
    with pytest.raises(ProtocolError, match="steps"):
        from_browser(json.dumps(fields).encode())


def test_an_optional_field_may_be_nil():
    nils = dict.fromkeys(["name", "password", "host_key", "token", "settings"])
    assert from_client(msgpack.packb(HELLO | nils)) == m.Hello(1, "racer")


def test_extra_array_elements_are_ignored():
    tick = from_server(msgpack.packb(TICK | {"racers": [[1, 2, 3, 4, "new"]]}))
    assert tick.racers == [m.Row(1, 2, 3, 4)]
    assert from_server(msgpack.packb(COURSE | {"start": [1, 0, 9]})).start == m.Spot(1, 0)


def test_an_unknown_type_or_the_other_sides_is_no_message():
    assert from_client(msgpack.packb({"type": "dance"})) is None
    assert from_client(msgpack.packb(TICK)) is None
    assert from_server(msgpack.packb(MOVE)) is None


def test_another_version_is_told_so_whatever_its_other_fields():
    with pytest.raises(ProtocolError, match="speaks protocol 1") as refusal:
        from_client(msgpack.packb({"type": "hello", "protocol": 2, "role": 7}))
    assert refusal.value.code == "bad_protocol"


@pytest.mark.parametrize(
    ("decode", "fields", "field", "wrong_values"),
    [
        (from_client, HELLO, "type", [None, 1, b"hello", ["hello"]]),
        (from_client, HELLO, "protocol", [None, True, "1", 1.5]),
        (from_client, HELLO, "role", [None, "SECRET", "SECRET - at SECRET", 1]),
        (from_client, HELLO, "name", [1, b"SECRET", ["SECRET"]]),
        (from_client, {"type": "ready"}, "ready", [None, 1, "true"]),
        (from_client, MOVE, "seq", [True, 0, -1, 1.5, 1e300, float("inf"), "1", 2**64 - 1]),
        (from_client, MOVE, "steps", ["SECRET", "n", "N\n", b"N", ["N"]]),
        (from_server, TICK, "racers", [[[1, 2, 3]], [[1, -1, 3, 4]], [[1, 1001, 3, 4]], [ANN]]),
        (from_server, COURSE, "width", [0, 1002]),
        (from_server, COURSE, "speed", [0, 1001]),
        (from_server, COURSE, "goals", [[[0, 0]] * 4097]),
        (from_server, COURSE, "walls", ["AA==", [0]]),
    ],
)
def test_a_wrong_field_is_named_and_its_value_never_repeated(decode, fields, field, wrong_values):
    for value in wrong_values:
        with pytest.raises(ProtocolError, match=field) as refusal:
            decode(msgpack.packb(fields | {field: value}))
        assert refusal.value.code == "bad_message"
        assert "SECRET" not in str(refusal.value)


BROKEN = {
    "empty": b"",
    "JSON": b'{"type": "start"}',
    "no map": msgpack.packb(["start"]),
    "cut": msgpack.packb(MOVE)[:-1],
    "two messages": msgpack.packb(MOVE) * 2,
    "packed twice": msgpack.packb(msgpack.packb(MOVE)),
    "deeply nested": b"\x82\xa4type\xa5start\xa1x" + b"\x91" * 4000 + b"\0",
    "endless array": b"\xdd\xff\xff\xff\xff",
    "array as a key": b"\x81\x90\0",
    "not UTF-8": b"\x81\xa4type\xa1\xff",
    "bad timestamp": b"\x81\xa4type\xd4\xff\0",
}


@pytest.mark.parametrize("data", BROKEN.values(), ids=BROKEN)
def test_bytes_that_are_not_one_map_are_a_bad_message(data):
    for decode in (from_client, from_server):
        with pytest.raises(ProtocolError) as refusal:
            decode(data)
        assert refusal.value.code == "bad_message"


examples = st.sampled_from(CLIENT_SAYS + SERVER_SAYS)
values = st.recursive(
    st.sampled_from([None, True, -1, 0, 2**64 - 1, 0.5, "", "N", b"N", msgpack.Timestamp(2**62)]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["id", b"id", 1]), inner),
    max_leaves=5,
)


@st.composite
def with_a_field_changed(draw):
    fields = draw(examples)
    return msgpack.packb(fields | {draw(st.sampled_from([*fields, b"raw"])): draw(values)})


@st.composite
def with_bytes_changed(draw):
    data = bytearray(msgpack.packb(draw(examples)))
    at = draw(st.integers(0, len(data)))
    data[at : at + draw(st.integers(0, 2))] = draw(st.binary(max_size=3))
    return bytes(data)


@settings(max_examples=600)
@given(st.binary() | with_a_field_changed() | with_bytes_changed())
def test_no_bytes_raise_anything_but_a_protocol_error(data):
    for decode, kinds in ((from_client, m.FROM_CLIENT), (from_server, m.FROM_SERVER)):
        try:
            message = decode(data)
        except ProtocolError as refusal:
            assert refusal.code in ("bad_message", "bad_protocol")
        else:
            assert message is None or isinstance(message, kinds)
