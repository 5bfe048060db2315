"""History's two databases. A module gets them by importing `database_url` and `postgres`."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import select

from tests.support.stack import until
from turnlog.bus.embedded import free_port
from turnlog.history import Database, tables

DATABASES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]


class Postgres:
    """A real server on loopback, whose locale does not sort by code point."""

    def __init__(self, programs, folder):
        self.programs, self.folder, self.port = programs, folder, free_port()
        # It refuses to run as root.
        self.options = {"cwd": folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self.options["user"]:
            shutil.chown(folder, "nobody")
        words = "-D data -U turnlog -A trust -E UTF8 --no-sync --locale=C"
        words += " --locale-provider=icu --icu-locale=en"
        command = [programs / "initdb", *words.split()]
        subprocess.run(command, check=True, capture_output=True, **self.options)

    def start(self):
        command = [self.programs / "postgres", *f"-D data -F -h 127.0.0.1 -p {self.port}".split()]
        self.process = subprocess.Popen(
            [*command, "-k", ""], stderr=subprocess.DEVNULL, **self.options
        )
        ready = [self.programs / "pg_isready", "-q", "-d", self.url("postgres")]
        until(lambda: subprocess.run(ready).returncode == 0)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def url(self, name):
        return f"postgresql://turnlog@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@pytest.fixture(scope="module")
def postgres():
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(found).resolve().parent, folder)
        server.start()
        yield server
        server.stop()


def new_database(request, folder):
    """The URL of one, for a fixture whose `params` are `DATABASES`."""
    if request.param == "sqlite":
        return f"sqlite:///{folder}/history.sqlite"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(params=DATABASES)
def database_url(request, tmp_path):
    return new_database(request, tmp_path)


def dump(settings, *left_out):
    """Every row of every table but `state`, without the columns that are left out."""
    database = Database(settings)
    with database.reading() as connection:
        found = {
            name: sorted(connection.execute(select(*columns)).all())
            for name, table in tables.metadata.tables.items()
            if table is not tables.state
            and (columns := [each for each in table.c if each.name not in left_out])
        }
    database.close()
    return found
