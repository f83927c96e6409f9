"""Copies a whole database into another: for backups, and for the move from SQLite to PostgreSQL."""

from collections.abc import Callable

import sqlalchemy as sa

from domain.errors import InputError
from storage import search
from storage.columns import Json
from storage.database import Database
from storage.schema import metadata
from storage.workers import WorkerRow


def copy_all(source: Database, target: Database, tokenize: search.Tokenizer, progress: Callable[[int], None]) -> int:
    """Copy a snapshot of `source` into an empty `target`, wholly or not at all, and return the number of rows."""
    tables = [table for table in metadata().sorted_tables if table.name != WorkerRow.__tablename__]
    copied = 0
    with source.snapshot() as reading, target.write() as session:
        writing = session.connection()
        if any(writing.execute(sa.select(1).select_from(table).limit(1)).first() for table in tables):
            raise InputError(f"{target.name} already holds Weekloop's data. Give an empty database.")
        for table in tables:
            verbatim = sa.table(table.name, *map(_verbatim, table.columns))
            for rows in reading.execute(sa.select(verbatim).execution_options(yield_per=2000)).mappings().partitions():
                writing.execute(sa.insert(verbatim), [dict(row) for row in rows])
                copied += len(rows)
                progress(len(rows))
            if not target.is_sqlite and (serial := table.autoincrement_column) is not None:
                sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
                writing.execute(sa.select(sa.func.setval(sequence, sa.func.max(serial))))
        search.rebuild(session, tokenize)
    return copied


def _verbatim(column: sa.Column[object]) -> sa.ColumnClause[object]:
    """The column without its JSON type, so that records are copied as text and never parsed."""
    return sa.column(column.name, None if isinstance(column.type, Json) else column.type)
