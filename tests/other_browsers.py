"""A race with a reload in Firefox and in WebKitGTK: `make test-browsers`.

On Debian it needs firefox-esr, webkit2gtk-driver, xvfb and dbus-x11. Each browser is driven
through its own WebDriver protocol, since Playwright drives only its own builds of them.
"""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from itertools import count
from urllib.request import Request, urlopen

import pytest
from websockets.sync.client import connect

from tests.support.browser import CLASSIC, ROUTE
from tests.support.redis import reserved_port
from tests.support.servers import PATIENCE

ARROWS = {"W": "\ue012", "N": "\ue013", "E": "\ue014", "S": "\ue015"}


def until(attempt):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.1)
    return pytest.fail(f"nothing came of it in {PATIENCE} s")


def launch(stack, *command):
    process = subprocess.Popen(list(map(str, command)), start_new_session=True)
    stack.callback(process.wait)
    stack.callback(os.killpg, process.pid, signal.SIGTERM)


def key_presses(keys):
    presses = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
    return [{"type": "key", "id": "keyboard", "actions": presses}]


class Firefox:
    def __init__(self, stack, port, folder):
        # It has its services reached through a proxy that is not there, and so calls nobody.
        settings = {"type": 1, "http": "127.0.0.1", "ssl": "127.0.0.1"}
        settings |= dict.fromkeys(("http_port", "ssl_port"), stack.enter_context(reserved_port()))
        lines = (f'user_pref("network.proxy.{k}", {json.dumps(v)});\n' for k, v in settings.items())
        (folder / "user.js").write_text("".join(lines))
        options = "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", port
        launch(stack, "firefox-esr", *options)
        self._link = stack.enter_context(until(lambda: connect(f"ws://127.0.0.1:{port}/session")))
        self._ids = count()
        self._call("session.new", capabilities={})
        self._tab = {"context": self._call("browsingContext.create", type="tab")["context"]}

    def _call(self, method, **params):
        self._link.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        return json.loads(self._link.recv(PATIENCE))["result"]

    def open(self, url):
        self._call("browsingContext.navigate", **self._tab, url=url, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", **self._tab, wait="complete")

    def press(self, keys):
        self._call("input.performActions", **self._tab, actions=key_presses(keys))

    def evaluate(self, code):
        done = self._call("script.evaluate", expression=code, target=self._tab, awaitPromise=False)
        return done["result"].get("value")


class WebKit:
    def __init__(self, stack, port, folder):
        launch(stack, "xvfb-run", "-a", "dbus-run-session", "WebKitWebDriver", f"--port={port}")
        self._url = f"http://127.0.0.1:{port}/session"
        self._url += f"/{until(lambda: self._call('', capabilities={}))['sessionId']}"

    def _call(self, path, **body):
        with urlopen(Request(self._url + path, json.dumps(body).encode()), timeout=PATIENCE) as got:
            return json.load(got)["value"]

    def open(self, url):
        self._call("/url", url=url)

    def reload(self):
        self._call("/refresh")

    def press(self, keys):
        self._call("/actions", actions=key_presses(keys))

    def evaluate(self, code):
        return self._call("/execute/sync", script=f"return {code}", args=[])


@pytest.mark.parametrize("engine", [Firefox, WebKit])
def test_a_race_with_a_reload(engine, serve, stack, tmp_path):
    server = serve(*CLASSIC)
    browser = engine(stack, stack.enter_context(reserved_port()), tmp_path)

    def sees(pattern):
        return until(lambda: re.search(pattern, browser.evaluate("document.body.innerText")))

    browser.open(f"http://127.0.0.1:{server.port}/")
    sees("Main room")
    browser.press("Ada\ue007")
    sees("Waiting for you")
    time.sleep(0.5)  # a second Enter any sooner would be half of a double press
    browser.press("\ue007")
    sees("Moves: 0")
    browser.press(ARROWS[step] for step in ROUTE[:12])
    sees("Moves: 12")
    time.sleep(0.2)  # for the last step to reach the server
    browser.reload()
    sees("Moves: 12")
    browser.press(ARROWS[step] for step in ROUTE[12:])
    sees("Ada wins in")
    board = "document.querySelector('.stage canvas')"
    pixels = f"{board}.getContext('2d').getImageData(0, 0, 999, 999).data.buffer"
    until(lambda: browser.evaluate(f"new Set(new Uint32Array({pixels})).size") > 10)
    assert "Ada left" not in server.log
