import json
import logging
import sys
from dataclasses import dataclass

import pytest

from bot.cli.main import main
from tests.support import chats


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def todos(self, *fields):
        return [tuple(todo[field] for field in fields) for todo in self.json["todos"]]


@pytest.fixture
def weekloop(database_url, monkeypatch, capsys):
    """Runs the command in this process, without a terminal, on the test's database."""
    monkeypatch.setenv("WEEKLOOP_DB", database_url)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        capsys.readouterr()  # what the test's own bot has logged
        monkeypatch.setattr(sys, "argv", ["weekloop", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code, *capsys.readouterr())

    yield run
    logging.getLogger("dbos").handlers.clear()  # it holds on to this test's standard error


@pytest.fixture
def ledger(weekloop):
    return lambda *fields: weekloop("todos", "--all", "--format", "json").todos(*fields)


@pytest.fixture
def first_week(tmp_path):
    return chats.export(tmp_path / "first", *chats.FIRST_WEEK)
