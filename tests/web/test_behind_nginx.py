"""The page behind the nginx set-ups that the docs give."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.browser import PHONE
from tests.support.programs import skip_or_fail
from tests.support.redis import NO_LAPSES, redis_server, reserved_port

HOSTING = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text("utf-8")
BLOCK = re.findall(r"(?s)```nginx\n(.*?)```", HOSTING)[1]


@pytest.fixture
def nginx(stack, tmp_path, certificate):
    """Start it with a block from the docs, and return its port."""
    if not (program := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        skip_or_fail("nginx is not installed, so the page is not tested behind it")

    def start(block):
        port = stack.enter_context(reserved_port())
        block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
        block = re.sub(r"/etc/ssl/\S+pem", str(certificate[0]), block)
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        folders = " ".join(f"{kind}_temp_path .;" for kind in kinds)
        settings = "daemon off; master_process off; pid pid; events {}"
        text = f"{settings} http {{ access_log off; {folders} {block} }}"
        (tmp_path / "nginx.conf").write_text(text)
        process = subprocess.Popen([program, "-p", tmp_path, "-e", "log", "-c", "nginx.conf"])
        stack.callback(process.wait)
        stack.callback(process.terminate)
        return port

    return start


@pytest.fixture
def cluster(stack, serve, tmp_path, nginx):
    """The public URL, and the two servers behind it."""
    redis = stack.enter_context(redis_server(tmp_path))
    ports = [stack.enter_context(reserved_port()) for _ in range(2)]
    front = nginx(re.sub("877([12])", lambda found: str(ports[int(found[1]) - 1]), BLOCK))
    servers = [
        serve(
            *("--port", port, "--behind-proxy", "--data", tmp_path / str(port)),
            *("--cluster", redis.url, "--public-url", f"wss://127.0.0.1:{front}/{port}"),
            limits=NO_LAPSES,
        )
        for port in ports
    ]
    return f"https://127.0.0.1:{front}", servers


def test_any_address_leads_to_a_room_and_its_replay(cluster, tab):
    url, servers = cluster
    hosts = [tab(ignore_https_errors=True) for _ in range(2)]
    for host in hosts:
        host.page.goto(url)
        host.click("Make a room")
        host.page.get_by_text("More options").click()
        host.field("Built-in maze").select_option("Classic")
        host.field("Countdown").select_option("1 s")
        host.click("Make the room")
        host.wait_for("Room code")
    owners = [re.search(r"/(\d+)/room/(\w+)$", host.page.url) for host in hosts]
    assert {int(owner[1]) for owner in owners} == {server.port for server in servers}
    guest = tab(PHONE, ignore_https_errors=True).join(f"{url}/{owners[0][1]}/room/{owners[1][2]}")
    guest.click("Ready")
    assert guest.page.url == hosts[1].page.url
    hosts[1].click("Leave")
    hosts[1].click("Give up my seat")
    guest.wait_for("Moves: 0")
    guest.swipe("SENESSE")
    with guest.page.expect_request(re.compile("api/replays")) as asked:
        guest.click("Replay")
    guest.page.goto(f"{url}/{owners[0][1]}/replay/{asked.value.url.rpartition('/')[2]}")
    guest.wait_for("Ada wins")


def test_the_tv_shows_the_room_that_the_front_page_leads_to(cluster, tab):
    url, servers = cluster
    tv = tab(ignore_https_errors=True)
    for _ in servers:
        tv.page.goto(f"{url}/tv")
        assert tv.wait_for(f"Scan to play .*/{servers[0].port}")


def test_a_link_that_is_opened_while_its_server_is_down_tries_again(nginx, serve, stack, tab):
    port = stack.enter_context(reserved_port())
    front = nginx(re.sub(":877[12]", f":{port}", BLOCK))
    tv = tab(ignore_https_errors=True)
    assert tv.page.goto(f"https://127.0.0.1:{front}/tv#password=hedgehog").status == 502
    serve("--port", port, "--behind-proxy", "--password", "hedgehog")
    tv.page.get_by_text("0 racers here").wait_for()


@pytest.mark.parametrize(
    ("left_out", "cause"),
    [("Host", "start it with --public-url"), ("Upgrade", "does not pass WebSockets")],
)
def test_a_line_left_out_of_the_proxy_is_named(nginx, serve, tab, left_out, cause):
    server = serve("--behind-proxy")
    block = re.sub(rf"proxy_set_header +{left_out} .*", "", BLOCK)
    port = nginx(re.sub(":877[12]", f":{server.port}", block))
    tab(ignore_https_errors=True).join(f"https://127.0.0.1:{port}").wait_for(cause, ".home .error")
    assert server.log.count(cause) == 1
