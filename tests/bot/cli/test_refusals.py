"""Bad input ends with status 2 and one message, and the ledger is as it was."""

from pathlib import Path

import pytest

from storage.database import Database
from tests.support.chats import SECOND_WEEK, export
from tests.support.exports import write

BAD_ARGUMENTS = [
    (["nowhere"], "does not exist"),
    (["empty.zip"], "is empty"),
    (["messages.html"], "Machine-readable JSON"),
    (["cut/result.json"], "cut off"),
    (["deep/result.json"], "deep/result.json"),
    (["--since", "9/3/2026"], "2026-03-09"),
    (["--since", "2026-03-09", "--until", "2026-03-09"], "not before"),
    (["--timezone", "Berlin"], "Europe/Berlin"),
    (["--language", "klingon"], "zh-Hant"),
    (["--config", "missing.toml"], "missing.toml"),
    (["--config", "slip.toml"], '"timezone"'),
]


def assert_refused(ran, words):
    assert (ran.status, ran.out) == (2, "")
    assert len(ran.err.splitlines()) == 1
    assert words in ran.err


def test_a_bad_argument_stores_nothing_even_of_a_good_export(weekloop, first_week, tmp_path):
    write(Path("empty.zip"), b"")
    write(Path("messages.html"), b"<!DOCTYPE html>")
    write(Path("cut/result.json"), b'{"name": "A", "type": "private_group", "id": 1, "messages": [{"id": 1, "te')
    write(Path("deep/result.json"), b'{"messages": ' + b"[" * 5000 + b"]" * 5000 + b"}")
    write(Path("slip.toml"), b'[[team]]\nname = "a"\ntimzone = "UTC"')
    good = export(tmp_path / "second", *SECOND_WEEK)
    weekloop("digest", first_week, "--yes")
    before = weekloop("digest", "--json").json

    for arguments, words in BAD_ARGUMENTS:
        assert_refused(weekloop("digest", good, *arguments, "--yes", "--json"), words)
    assert weekloop("digest", "--json").json == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["digest"], "Name an export"),
        (["review", "--restore"], "nothing rejected"),
        (["todos", "--team", "nobody"], 'no team "nobody"'),
        (["todos", "--db", "."], "another path"),
        (["todos", "--db", ":memory:"], "a file's path"),
        (["todos", "--db", "mysql://127.0.0.1/a"], "postgresql://"),
    ],
)
def test_a_command_with_nothing_to_work_on_says_what_to_do(weekloop, first_week, arguments, words):
    if arguments != ["digest"]:
        weekloop("digest", first_week)
    assert_refused(weekloop(*arguments), words)


def test_a_file_that_is_no_sound_database_is_left_alone(weekloop, first_week):
    Database("whole.db").close()
    for content, words in [
        (b"notes " * 99, "not a Weekloop database"),
        (Path("whole.db").read_bytes()[:9000], "damaged"),
    ]:
        path = write(Path("given.db"), content)
        assert_refused(weekloop("digest", first_week, "--db", path), words)
        assert path.read_bytes() == content
