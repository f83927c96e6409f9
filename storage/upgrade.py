"""Migrates a database to this release's tables, after a backup. A newer or foreign one is left untouched."""

from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from domain.errors import InputError
from storage.backups import back_up_before_upgrade

MIGRATIONS = Path(__file__).with_name("migrations")
FIRST_TABLES = {"teams", "todos", "proposals"}  # which every format has
MIGRATION_LOCK = 0x7765656B  # any number, as long as every process uses the same


class ForeignDatabaseError(Exception):
    """The database holds another program's tables."""


def known_revisions() -> list[str]:
    """The migrations' revisions, read from their file names, which spares every command the import of Alembic."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def upgrade(reader: sa.Engine, writer: sa.Engine) -> None:
    with reader.connect() as connection:
        revision = _revision(connection)
        if not _is_ours(connection, revision):
            raise ForeignDatabaseError
    if revision == known_revisions()[-1]:
        return
    if revision is not None and revision not in known_revisions():
        raise InputError(f"The database was written by a newer Weekloop (format {revision}). Upgrade Weekloop.")

    from alembic import command
    from alembic.config import Config

    if writer.dialect.name == "sqlite":
        with closing(writer.raw_connection()) as raw:  # the journal mode cannot change inside a transaction
            raw.cursor().execute("PRAGMA journal_mode=WAL")
    with writer.begin() as connection:
        if writer.dialect.name == "postgresql":
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        if (revision := _revision(connection)) and revision != known_revisions()[-1]:
            back_up_before_upgrade(connection, revision)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def _is_ours(connection: sa.Connection, revision: str | None) -> bool:
    """Whether Weekloop has written the database, or may. One on PostgreSQL may be shared."""
    tables = set(sa.inspect(connection).get_table_names()) - {"alembic_version"}
    if revision is None:
        return not tables or connection.dialect.name == "postgresql"
    return len(revision) == 4 and revision.isdecimal() and (not tables or tables >= FIRST_TABLES)


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.execute(sa.text("SELECT version_num FROM alembic_version")).scalar()
