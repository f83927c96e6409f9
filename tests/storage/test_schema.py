import stat
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from domain.errors import InputError
from domain.teams import Team
from storage import teams
from storage.database import Database
from storage.schema import metadata
from storage.upgrade import MIGRATIONS, known_revisions

pytestmark = [pytest.mark.both_databases, pytest.mark.new_database]


def test_the_migrations_build_exactly_the_tables(db):
    def has_a_model(name, kind, _):
        return kind != "table" or not name.startswith("event_words")  # the search index differs by database

    with db.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": has_a_model})
        assert compare_metadata(context, metadata()) == []


def test_the_migrations_form_one_line_in_the_order_of_their_names():
    chain = [script.revision for script in ScriptDirectory(str(MIGRATIONS)).walk_revisions()]
    assert chain[::-1] == known_revisions()


def test_a_database_of_a_newer_release_is_refused(db, database_url):
    with db.write() as session:
        session.connection().execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="Upgrade Weekloop"):
        Database(database_url)


def test_a_transaction_is_kept_whole_or_not_at_all(db):
    def save(*names):
        with db.write() as session:
            for name in names:
                teams.save(session, Team(name.lower()))

    save("kept")
    with pytest.raises(AttributeError):
        save("lost", None)
    with db.read() as session:
        assert [row.name for row in teams.every(session)] == ["kept"]


def test_a_new_file_is_its_owners_alone():
    Database("new folder/100% 周.db").close()
    assert stat.S_IMODE(Path("new folder/100% 周.db").stat().st_mode) == 0o600
