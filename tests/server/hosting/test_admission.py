"""From `hello` to a seat, or to an error and nothing else."""

import asyncio
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from maze_server.net import slots, throttle
from maze_shared.names import columns
from tests.support.servers import eventually, hosted

SECRETS = {"password": "the-password", "host_key": "the-host-key"}


@pytest.fixture
def penalties(monkeypatch):
    """Guessing's penalties, which last until the test calls them."""
    penalties = []
    call_later = asyncio.BaseEventLoop.call_later

    def hold(loop, delay, callback, *args, **options):
        if delay != throttle.PENALTY_SECONDS:
            return call_later(loop, delay, callback, *args, **options)
        return penalties.append(lambda: callback(*args))

    monkeypatch.setattr(throttle, "PENALTY_SECONDS", 0.2345678)
    monkeypatch.setattr(asyncio.BaseEventLoop, "call_later", hold)
    return penalties


@pytest.mark.parametrize(
    ("path", "fields", "code"),
    [
        ("/", {"password": None}, "bad_password"),
        ("/", {"password": "a-guess"}, "bad_password"),
        ("/", {"password": "a-guess", "host_key": "the-host-key"}, "bad_password"),
        ("/new", {"password": "a-guess"}, "bad_password"),
        ("/room/AAAAAA", {"password": "a-guess"}, "bad_password"),
        ("/", {"host_key": "a-guess", "role": "watcher"}, "bad_host_key"),
        ("/", {"token": "a-guess"}, "bad_token"),
        ("/new", {"token": "a-guess"}, "bad_token"),
        ("/", {"protocol": 2, "role": 7}, "bad_protocol"),
        ("/", {"protocol": True}, "bad_message"),
        ("/", {"role": "a-guess"}, "bad_message"),
        ("/", {"settings": {}}, "bad_settings"),
        ("/room/a-guess", {}, "no_such_room"),
        ("/room/%1B%FF", {}, "no_such_room"),
        ("/room/-", {}, "no_such_room"),
    ],
)
async def test_a_wrong_hello_gets_its_error_and_no_more(tmp_path, wire, caplog, path, fields, code):
    async with hosted(tmp_path, **SECRETS) as server:
        peer = await wire.knock(server.url + path, **{"password": "the-password"} | fields)
        assert (await peer.last_error(), len(peer.heard)) == (code, 1)
        assert "a-guess" not in caplog.text + str(peer.heard)
        assert not server.rooms.guests


@pytest.mark.parametrize("type", ["start", "no such type"])
async def test_hello_comes_first(tmp_path, wire, type):
    async with hosted(tmp_path) as server:
        peer = await wire.open(server.url)
        await peer.send(type)
        assert (await peer.last_error(), len(peer.heard)) == ("bad_message", 1)


async def test_no_secret_is_logged_or_shown_to_others(tmp_path, wire, caplog):
    async with hosted(tmp_path, **SECRETS) as server:
        watcher = await wire.join(server.url, "watcher", password="the-password")
        host = await wire.join(server.url, name="Ann", **SECRETS)
        maker = await wire.join(f"{server.url}/new", password="the-password")
        await watcher.until_player(1)
    assert "Ann is in" in caplog.text
    for secret in (*SECRETS.values(), host.welcome["token"], maker.welcome["host_key"]):
        assert secret not in caplog.text + str(watcher.heard)


async def test_guesses_from_one_address_take_turns_but_a_resume_does_not(tmp_path, wire, penalties):
    async with hosted(tmp_path, password="right") as server:
        seated = await wire.join(server.url, password="right")
        first = await wire.knock(server.url, password="wrong")
        assert await first.last_error() == "bad_password"
        waiting = []
        for path, password in [("/", "wrong"), ("/room/AAAAAA", "right"), ("/", "right")]:
            waiting.append(await wire.knock(server.url + path, password=password))
            await waiting[-1].round_trip()
        await wire.join(server.url, password="right", token=seated.welcome["token"])
        for peer, answer in zip(waiting, ["bad_password", "no_such_room", None], strict=True):
            await peer.round_trip()
            assert {message.get("code") for message in peer.heard} == {"unknown_type"}
            penalties.pop()()
            assert (await peer.read()).get("code") == answer


async def test_stale_tokens_do_not_hold_up_a_class_or_excuse_a_guess(tmp_path, wire, penalties):
    async with hosted(tmp_path, password="right") as server:
        for _ in range(5):
            stale = await wire.knock(server.url, password="right", token="stale")
            assert await stale.last_error() == "bad_token"
        guesser = await wire.knock(server.url, password="wrong", token="stale")
        assert (await guesser.last_error(), len(penalties)) == ("bad_password", 1)


@pytest.mark.parametrize(("behind_proxy", "lines"), [(True, 2), (False, 1)])
async def test_a_forwarded_address_counts_only_behind_a_proxy(
    tmp_path, wire, penalties, behind_proxy, lines
):
    async with hosted(tmp_path, password="right", behind_proxy=behind_proxy) as server:
        for forwarded in ("192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"):
            peer = await wire.open(server.url, additional_headers={"X-Forwarded-For": forwarded})
            await peer.hello(password="wrong")
            with suppress(ConnectionClosed):
                await peer.round_trip()
        assert len(penalties) == lines


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("192.0.2.1", "192.0.2.2", False),
        ("192.0.2.1", "::ffff:192.0.2.1", True),
        ("2001:db8::1", "2001:db8::ffff:2", True),
        ("2001:db8::1", "2001:db8:0:1::1", False),
        ("nonsense", "", True),
    ],
)
def test_one_subscribers_addresses_share_a_line(one, other, same):
    assert (slots.subscriber_network(one) == slots.subscriber_network(other)) == same


@pytest.mark.parametrize(("count", "answer"), [(32, "course"), (33, "error")])
async def test_a_few_messages_may_follow_hello_unanswered(tmp_path, wire, penalties, count, answer):
    async with hosted(tmp_path, password="right") as server:
        await wire.knock(server.url)
        await eventually(lambda: penalties)
        peer = await wire.knock(server.url, password="right")
        for _ in range(count):
            await peer.send("ready", ready=True)
        with suppress(ConnectionClosed):
            await peer.round_trip()
        penalties.pop()()
        if answer == "error":
            assert await peer.last_error() == "flood"
        else:
            assert (await peer.until("course"))["race"] == 1


async def test_a_class_of_200_behind_one_address_gets_in_despite_typos(tmp_path, wire):
    async with hosted(tmp_path, password="right") as server:
        typed = ["wrong"] * 3 + ["right"] * 200
        peers = await asyncio.gather(*(wire.knock(server.url, password=text) for text in typed))
        answers = [(await peer.read())["type"] for peer in peers]
        assert answers == ["error"] * 3 + ["welcome"] * 200


async def test_of_ten_joins_for_the_last_seat_one_is_seated(tmp_path, wire):
    async with hosted(tmp_path, max_players=2) as server:
        await wire.join(server.url)
        peers = await asyncio.gather(*(wire.knock(server.url) for _ in range(10)))
        answers = [(await peer.read()).get("code", "seated") for peer in peers]
        assert sorted(answers) == ["full"] * 9 + ["seated"]


async def test_names_are_cleaned_for_the_screens_and_the_log(tmp_path, wire, caplog):
    typed = ["", "", "x" * 500, "x" * 500, "迷宫" * 9, "\x1b[2JAnn", "a\nb", "\u202eBob", "e\u0301"]
    async with hosted(tmp_path) as server:
        names = [(await wire.join(server.url, name=name)).welcome["name"] for name in typed]
    assert len(set(names)) == len(typed)
    assert all(name.isprintable() and 0 < columns(name) <= 16 for name in names)
    assert all(f"{name} is in" in caplog.messages for name in names)


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "http://127.0.0.1:1", "null"])
async def test_a_page_from_another_origin_is_refused(tmp_path, wire, origin):
    async with hosted(tmp_path) as server:
        with pytest.raises(InvalidStatus, match="403"):
            await wire.open(server.url, origin=origin)
        await wire.open(server.url, origin=f"http://127.0.0.1:{server.port}")
