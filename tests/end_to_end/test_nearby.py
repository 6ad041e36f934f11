"""Multicast and listening on every interface, kept from this machine's real network."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

OWN_NETWORK = ("unshare", "--map-root-user", "--net")
SET_UP = """
ip link set lo up
ip link add near type veth peer name far
ip address add 192.168.77.1/24 dev near
ip link set near up
ip link set far up
exec "$@"
"""


@pytest.mark.slow
def test_in_a_network_of_its_own():
    if not shutil.which("unshare") or subprocess.run([*OWN_NETWORK, "ip", "link"]).returncode:
        pytest.skip("this system gives no network namespace")
    tests = Path(__file__).with_name("in_own_network.py")
    inner = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", tests]
    ran = subprocess.run(
        [*OWN_NETWORK, "sh", "-ec", SET_UP, "sh", *inner], capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
