"""A real PostgreSQL on loopback, started when a test first asks for it."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from storage.database import Database


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if found := (debian and debian[-1]) or shutil.which(name):
        return str(found)
    if os.environ.get("CI"):
        raise RuntimeError("PostgreSQL is not installed, and CI may not skip its tests")
    pytest.skip("PostgreSQL is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Postgres:
    def __enter__(self):
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        initdb = program("initdb")
        self._folder = tempfile.mkdtemp(prefix="weekloop-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        self._port = free_port()
        self._run(initdb, "--username=weekloop", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
        self._start()
        return self

    def __exit__(self, *_):
        self._run(program("pg_ctl"), "stop", "--mode=immediate")
        shutil.rmtree(self._folder)

    @contextmanager
    def stopped(self):
        """Stop it as a crash would, and start it again afterwards."""
        self._run(program("pg_ctl"), "stop", "--mode=immediate")
        try:
            yield
        finally:
            self._start()

    def new_database(self, *, migrated=False):
        template = self._migrated if migrated else "template1"
        name, server = f"test_{uuid4().hex}", f"postgresql://weekloop@127.0.0.1:{self._port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"{server}/{name}"

    @cached_property
    def _migrated(self):
        url = self.new_database()
        Database(url).close()
        return url.rpartition("/")[2]

    def _start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k '' -c fsync=off"
        self._run(program("pg_ctl"), "start", "--wait", "-l", f"{self._folder}/log", "-o", options)

    def _run(self, *call):
        data = ["-D", f"{self._folder}/data"]
        subprocess.run([*call, *data], user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()
