"""Teams are kept from each other, and files from other users."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli.setup.config_writer import save_variables
from config.teams_file import load_teams
from domain.errors import InputError
from storage.backups import back_up_before_upgrade, back_up_sqlite
from storage.database import Database
from storage.serve_lock import serve_lock
from tests.pipelines.privacy.two_teams import ANA, LAUNCH, PRIYA, SALES, TOM

CONFIG = f"""
team = [
    {{name = "launch", watch = "{LAUNCH}", approvers = "ana"}},
    {{name = "sales", watch = "{SALES}", approvers = "ben"}},
]
person = [
    {{id = "ana", name = "Ana Ruiz", accounts = "{ANA}"}},
    {{id = "ben", name = "Ben Okafor", accounts = "telegram:7"}},
    {{id = "wei", name = "Wei Chen", accounts = "telegram:8", teams = "sales", group = "telegram:-88"}},
    {{id = "priya", name = "Priya Nair", accounts = "{PRIYA}"}},
]
"""


def configured(text=CONFIG):
    Path("weekloop.toml").write_text(text, encoding="utf-8")
    return load_teams(None)


def names(team, name):
    with team.app.transaction(name, write=False) as tx:
        return {person.name.split()[0] for person in tx.roster}


@pytest.mark.both_databases
def test_a_team_sees_its_own_people_and_those_whom_no_team_has_yet(team):
    team.serve(*configured())
    assert (names(team, "launch"), names(team, "sales")) == ({"Ana", "Priya"}, {"Ben", "Wei", "Priya"})
    assert team.app.directory.taking_commands("telegram:-88") == ["sales"]

    team.say(PRIYA, "the merger is on")
    team.say(ANA, "hello", chat=SALES)

    assert (names(team, "launch"), names(team, "sales")) == ({"Ana", "Priya"}, {"Ben", "Wei", "Ana"})
    assert "is on" in team.ask(TOM, "search merger").text
    assert "is on" not in team.ask(TOM, "search merger", chat=SALES).text


def test_a_person_in_an_unknown_team_is_refused():
    with pytest.raises(InputError, match=r'names the team "sails". The teams are: launch, sales'):
        configured(CONFIG.replace('teams = "sales"', 'teams = "sails"'))


def test_every_file_that_is_made_is_private_whatever_the_umask(tmp_path):
    umask = os.umask(0)
    try:
        with closing(Database("data/weekloop.db")) as db, serve_lock(db) as take_lock, db.write() as session:
            assert take_lock()
            back_up_sqlite(db.name, Path("by-hand.db"))
            back_up_before_upgrade(session.connection(), "0001")
            save_variables({"TELEGRAM_BOT_TOKEN": "invented"})
            modes = {path.name: path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")}
    finally:
        os.umask(umask)

    assert modes.keys() >= {"weekloop.db-wal", "weekloop.db-serve", "weekloop.db.format-0001.backup", ".env"}
    assert [name for name, others in modes.items() if others] == []
