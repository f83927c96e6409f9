"""Removes what is left of deleted text from the SQLite file, index and log. PostgreSQL reuses space by itself."""

import sqlite3
from contextlib import closing

import sqlalchemy as sa

from domain.errors import StorageError
from storage import search
from storage.database import BUSY_TIMEOUT_SECONDS, Database

MERGED_PAGES = 500  # of the index, in one transaction
CHECKPOINT_ATTEMPTS = 10  # of a second each, since writers wait while one waits


def compact(db: Database) -> None:
    """Merge the search index and empty the log after retention, in short steps that block nobody."""
    if not db.is_sqlite:
        return
    pages = -MERGED_PAGES  # a negative number starts a merge of the whole index, and positive ones carry it on
    while _merge_index(db, pages):
        pages = MERGED_PAGES
    _truncate_log(db)


def rewrite_file(db: Database) -> None:
    """Rewrite the whole file after an erasure. Nothing else removes the copies that SQLite leaves of moved rows."""
    if not db.is_sqlite:
        return
    with db.write() as session:
        search.optimize(session)
    try:
        with closing(sqlite3.connect(db.name, timeout=BUSY_TIMEOUT_SECONDS, isolation_level=None)) as file:
            file.execute("VACUUM")
        cause = None if any(_truncate_log(db) for _ in range(CHECKPOINT_ATTEMPTS)) else "another program is reading it"
    except sqlite3.Error as error:
        cause = str(error)
    if cause:
        raise StorageError(
            f"The messages are erased, but {db.name} may still hold traces of them: {cause}. "
            "Close other programs that use it, see that the disk has room for two copies, and erase again."
        )


def _merge_index(db: Database, pages: int) -> bool:
    """Merge some pages of the search index, and return whether there was anything left to merge."""
    changes = sa.select(sa.func.total_changes())
    with db.write() as session:
        connection = session.connection()
        before: int = connection.execute(changes).scalar_one()
        connection.exec_driver_sql("INSERT INTO event_words (event_words, rank) VALUES ('merge', ?)", (pages,))
        return bool(connection.execute(changes).scalar_one() - before > 1)


def _truncate_log(db: Database) -> bool:
    with closing(sqlite3.connect(db.name, timeout=1, isolation_level=None)) as file:
        is_busy, *_ = file.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_busy
