"""Searches a whole database for a word, to show that something was erased or never stored."""

import json
import subprocess
from pathlib import Path

import sqlalchemy as sa

from storage import schema


def tables_holding(db, word):
    """Looks at every table there is, so also at one that is added later."""
    with db.read() as session:
        return {
            name
            for name in (*schema.metadata().tables, "event_words")
            for row in session.connection().execute(sa.text(f"SELECT * FROM {name}"))
            if word in json.dumps(list(row), ensure_ascii=False, default=str).lower()
        }


def files_holding(db, word):
    """The SQLite file and its side files."""
    path = Path(db.name)
    files = path.parent.glob(f"{path.name}*") if db.is_sqlite else ()
    return {file.name for file in files if word.encode() in _bytes(file).lower()}


def _bytes(file):
    """Read by another process: closing the file in this one would drop SQLite's locks on it."""
    return subprocess.run(["cat", file], capture_output=True, check=True).stdout
