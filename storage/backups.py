"""Makes backups without knowledge of the tables, so that it also works on an older release's database."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from domain.errors import InputError, StorageError


def create_backup_file(path: Path) -> None:
    """Create an empty file that only its owner can read. An existing file is refused."""
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError as error:
        raise InputError(f"Cannot write the backup {path}: {error.strerror}. Give a new file's path.") from None


def back_up_sqlite(database: str, path: Path) -> None:
    """Copy a SQLite database with SQLite's backup API, which is consistent also while others write."""
    create_backup_file(path)
    try:
        with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(path)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        path.unlink()
        raise StorageError(f"The backup {path} failed: {error}. Free some disk space, then try again.") from None


def back_up_before_upgrade(connection: sa.Connection, revision: str) -> None:
    """Back up to a file beside a SQLite database, or a schema inside PostgreSQL. The caller holds the write lock."""
    if connection.dialect.name == "sqlite":
        path = Path(f"{connection.engine.url.database}.format-{revision}.backup")
        path.unlink(missing_ok=True)  # left by an upgrade that failed, and older than what there is now
        back_up_sqlite(str(connection.engine.url.database), path)
        return
    schema, quote = f"backup_format_{revision}", connection.dialect.identifier_preparer.quote
    connection.execute(sa.schema.DropSchema(schema, cascade=True, if_exists=True))
    connection.execute(sa.schema.CreateSchema(schema))
    for table in sa.inspect(connection).get_table_names():
        connection.exec_driver_sql(f"CREATE TABLE {schema}.{quote(table)} AS TABLE {quote(table)}")
