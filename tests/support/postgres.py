"""A real PostgreSQL on loopback, which a test can stop and start again."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.support.programs import skip_or_fail
from tests.support.redis import reserved_port


class PostgresServer:
    def __init__(self, programs, folder, port):
        self._programs, self._folder, self._port = programs, folder, port
        self._names = (f"maze{number}" for number in count())
        self._run(
            "initdb",
            "--no-sync",
            "--auth=trust",
            "--username=maze",
            "--encoding=UTF8",
            "--no-locale",
        )

    def start(self):
        options = f"-F -h 127.0.0.1 -p {self._port} -k ''"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self._folder / "log")

    def stop(self):
        if (self._folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def new_database(self, options=""):
        """The URL of an empty one."""
        url, name = f"postgresql://maze:sesame@127.0.0.1:{self._port}/", next(self._names)
        with psycopg.connect(url + "postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return url + name

    def _run(self, program, *args):
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        command = [self._programs / program, "-D", self._folder / "data", *args]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, user=user, cwd=self._folder)


@contextmanager
def postgres_server():
    debians = map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not (initdb := shutil.which("initdb") or max(debians, default=None)):
        skip_or_fail("PostgreSQL is not installed, so --store is not tested")
    with tempfile.TemporaryDirectory() as folder, reserved_port() as port:
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        server = PostgresServer(Path(initdb).parent, Path(folder), port)
        try:
            server.start()
            yield server
        finally:
            server.stop()
