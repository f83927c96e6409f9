"""Whatever goes wrong, a command ends with one line."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from bot.cli.failures import failures_explained
from tests.bot.cli.test_refusals import assert_refused


def failing_with(error, monkeypatch):
    def fail(*_):
        raise error

    monkeypatch.setattr("storage.database.upgrade", fail)


def test_an_unforeseen_error_is_one_line_and_its_details_hold_no_token(weekloop, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    failing_with(KeyError("made-up-key"), monkeypatch)
    ran = weekloop("todos")
    assert (ran.status, len(ran.err.splitlines()), "made-up-key" in ran.err) == (1, 1, False)
    assert "WEEKLOOP_DEBUG=1" in ran.err

    monkeypatch.setenv("WEEKLOOP_DEBUG", "1")
    assert "KeyError: '[secret]'" in weekloop("todos").err


def test_a_file_that_may_not_be_used_is_named(weekloop, monkeypatch):
    failing_with(PermissionError(13, "Permission denied", "notes.csv"), monkeypatch)
    assert_refused(weekloop("todos"), "notes.csv: Permission denied")


def test_ctrl_c_ends_a_command_silently(weekloop, monkeypatch):
    failing_with(KeyboardInterrupt(), monkeypatch)
    ran = weekloop("todos")
    assert (ran.status, ran.err) == (130, "")


def test_a_closed_pipe_ends_a_command_silently(monkeypatch, capsys):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        with pytest.raises(SystemExit), failures_explained():
            pipe.write("still in the buffer")
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("db", "words"),
    [
        ("~nobody-here/a.db", "unknown home folder"),
        ("postgresql://127.0.0.1:1/a?colour=red", "colour"),
        ("postgresql://127.0.0.1:1/a?connect_timeout=soon", "connect_timeout"),
        ("postgresql://127.0.0.1:1/a?port=a", "malformed"),
    ],
)
def test_a_bad_database_address_is_refused(weekloop, db, words):
    assert_refused(weekloop("todos", "--db", db), words)


@pytest.mark.parametrize("address", ["http://[::1", "ftp://127.0.0.1:1"])
def test_doctor_names_a_bad_address_of_slack(weekloop, monkeypatch, address):
    monkeypatch.setenv("SLACK_BOT_TOKEN", "xoxb-made-up")
    monkeypatch.setenv("WEEKLOOP_SLACK_API_URL", address)
    assert "WEEKLOOP_SLACK_API_URL is not a web address" in weekloop("doctor").out


@pytest.mark.parametrize("revision", [None, "3fa9c01b77de", "0001"])
def test_another_programs_database_is_refused_untouched(weekloop, revision):
    with closing(sqlite3.connect("other.db", isolation_level=None)) as other:
        other.execute("CREATE TABLE recipes (name TEXT)")
        if revision:
            other.execute("CREATE TABLE alembic_version AS SELECT ? AS version_num", [revision])
    before = Path("other.db").read_bytes()
    assert_refused(weekloop("todos", "--db", "other.db"), "not a Weekloop database")
    assert Path("other.db").read_bytes() == before


def test_a_postgresql_database_that_does_not_fit_is_refused_on_opening(weekloop, postgres_url):
    server, name = postgres_url.rpartition("/")[0], f"test_{uuid4().hex}"
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        for encoding in ("sql_ascii", "latin1"):
            admin.execute(f"CREATE DATABASE {name}_{encoding} ENCODING '{encoding}' TEMPLATE template0")
            assert_refused(weekloop("todos", "--db", f"{server}/{name}_{encoding}"), "ENCODING 'UTF8'")

        admin.execute(f"CREATE ROLE {name} LOGIN")
        admin.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        assert_refused(weekloop("todos", "--db", postgres_url.replace("weekloop@", f"{name}@")), "grant it CREATE")

        read_only = f"{postgres_url}?options=-c default_transaction_read_only=on"
        assert_refused(weekloop("todos", "--db", read_only), "read-only")

        admin.execute("CREATE TABLE teams (league TEXT)")
        assert_refused(weekloop("todos", "--db", postgres_url), "not a Weekloop database")
