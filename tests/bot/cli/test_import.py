"""`weekloop import` by itself. tests/live/test_reading.py runs it beside a bot."""

import sys

import pytest

from bot.cli.main import main
from bot.wiring import wired
from domain.people import Person
from storage import chats, events, people
from tests.support.exports import telegram_chat, telegram_export, telegram_message, write

LAUNCH, SUPPORT, OLD_LAUNCH = "telegram:-1001500000001", "telegram:-1001500000002", "telegram:-4001"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(*arguments, **watched):
        tables = (f'[[team]]\nname = "{name}"\nwatch = "{chat}"\n' for name, chat in watched.items())
        (tmp_path / "weekloop.toml").write_text("".join(tables))
        monkeypatch.setattr(sys, "argv", ["weekloop", "import", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return run


def stored(team):
    with wired(None) as (app, _), app.db.read() as session:
        return [each.event.text for each in events.undigested(session, team)]


def names(team):
    with wired(None) as (app, _), app.transaction(team, write=False) as tx:
        return {person.name for person in tx.roster}


def test_each_team_gets_its_own_chats_once_and_the_rest_is_named_as_skipped(run, tmp_path):
    listed = [
        telegram_chat(telegram_message(1, "ours"), {"type": "message", "text": "no id"}),
        telegram_chat(telegram_message(1, "theirs", (2, "Tom Becker")), name="Support", id=1500000002),
        telegram_chat(telegram_message(1, "gossip", (3, "Olga Lind")), name="Family", id=1500000003),
        telegram_chat(telegram_message(1, "secret", (4, "Sam Okafor")), name="Sam", type="personal_chat", id=4),
    ]
    export = write(tmp_path / "result.json", {"chats": {"list": listed}})

    status, said = run(export, launch=LAUNCH, support=SUPPORT)
    assert status == 0
    assert f"launch: stored 1 new message of Launch ({LAUNCH}); 0 already stored." in said
    for skipped in ("1 unwatched chat: Family", "1 direct chat", "1 malformed message"):
        assert f"Skipped {skipped}" in said

    _, said = run(export, "--team", "launch", launch=LAUNCH, support=SUPPORT)
    assert "stored 0 new messages" in said
    assert "support:" not in said
    assert (stored("launch"), stored("support")) == (["ours"], ["theirs"])
    assert names("launch") == {"Priya Nair"}


@pytest.mark.parametrize("configured", [OLD_LAUNCH, LAUNCH])
def test_exports_from_before_and_after_a_migration_meet(run, tmp_path, configured):
    with wired(None) as (app, _), app.db.write() as session:
        chats.record_move(session, OLD_LAUNCH, LAUNCH)
    early = telegram_message(7, "before")
    before = telegram_export(tmp_path / "before", early, type="private_group", id=4001)
    after = telegram_export(tmp_path / "after", early | {"id": -999_999_993}, telegram_message(8, "after"))

    run(before, launch=configured)
    _, said = run(after, launch=configured)

    assert "stored 1 new message " in said
    assert stored("launch") == ["before", "after"]


def test_an_old_export_does_not_rename_somebody_whom_the_bot_knows(run, tmp_path):
    export = telegram_export(tmp_path / "export", telegram_message(1))
    run(export, launch=LAUNCH)
    with wired(None) as (app, _), app.db.write() as session:
        people.save(session, "launch", [Person(("telegram:1",), "Priya Becker")])
    run(export, launch=LAUNCH)
    assert names("launch") == {"Priya Becker"}


@pytest.mark.parametrize(
    ("options", "watched", "words"),
    [
        ([], {"launch": SUPPORT}, f"It holds Launch ({LAUNCH}); the bot watches {SUPPORT}"),
        ([], {}, "weekloop init"),
        (["--team", "lunch"], {"launch": LAUNCH}, "The teams are: launch"),
        (["missing.zip"], {"launch": LAUNCH}, "missing.zip"),
    ],
)
def test_an_import_that_cannot_work_says_why_and_stores_nothing(run, tmp_path, options, watched, words):
    status, said = run(telegram_export(tmp_path / "export", telegram_message(1)), *options, **watched)
    assert status == 2
    assert words in said
    assert not stored("launch")
