"""Backups, the move to PostgreSQL, and upgrades."""

import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

from domain.errors import InputError
from storage.database import Database
from storage.upgrade import MIGRATIONS, known_revisions

BUDGET = "I'll send the budget to finance by Thursday"


def test_a_waiting_draft_survives_a_backup_a_move_to_postgresql_and_a_backup_of_that(telegram_stage, postgres_url):
    stage = telegram_stage.start()
    stage.say(stage.priya, BUDGET)
    digest = stage.digest()
    assert stage.run("db", "backup", "live.db").returncode == 0
    assert stat.S_IMODE(Path("live.db").stat().st_mode) == 0o600
    stage.stop()

    stage.db = "live.db"
    moved = stage.run("db", "copy", postgres_url, installed=True)
    assert moved.returncode == 0, moved.stderr
    again = stage.run("db", "copy", postgres_url)
    assert (again.returncode, "already holds" in again.stderr) == (2, True)

    stage.db = postgres_url
    stage.start()
    stage.approve(digest)
    assert len(stage.posts(stage.finance)) == 1
    assert BUDGET in stage.ask(stage.ana, "search finance thursday", stage.review).text
    assert len(stage.posts(stage.launch)) == 1  # it does not introduce itself again

    on_postgres = stage.todos()
    assert stage.run("db", "backup", "back.db").returncode == 0
    stage.db = "back.db"
    assert stage.todos() == on_postgres != []


def plain_engine(url):
    return sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)


@pytest.mark.new_database
@pytest.mark.both_databases
def test_an_older_database_is_backed_up_and_then_upgraded(database_url):
    with plain_engine(database_url).begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        connection.exec_driver_sql("INSERT INTO cursors VALUES ('mark', '42')")

    with closing(Database(database_url)) as db, db.read() as session:
        ask = session.connection().exec_driver_sql
        assert ask("SELECT version_num FROM alembic_version").scalar() == known_revisions()[-1]
        assert ask("SELECT position FROM cursors").scalar() == "42"
        if db.is_sqlite:
            with closing(sqlite3.connect(f"{db.name}.format-0001.backup")) as backup:
                kept = backup.execute("SELECT position, version_num FROM cursors, alembic_version").fetchone()
        else:
            kept = ask(
                "SELECT position, version_num FROM backup_format_0001.cursors, backup_format_0001.alembic_version"
            ).one()
    assert tuple(kept) == ("42", "0001")


@pytest.mark.new_database
@pytest.mark.both_databases
def test_a_database_from_a_newer_release_is_refused_untouched(database_url):
    with plain_engine(database_url).begin() as connection:
        connection.exec_driver_sql("CREATE TABLE alembic_version (version_num TEXT)")
        connection.exec_driver_sql("INSERT INTO alembic_version VALUES ('9999')")
    with pytest.raises(InputError, match="newer Weekloop"):
        Database(database_url)
    assert sa.inspect(plain_engine(database_url)).get_table_names() == ["alembic_version"]
