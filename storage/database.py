"""Opens the database, and provides its read and write transactions."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session

from domain.errors import InputError, StorageError
from storage.upgrade import ForeignDatabaseError, upgrade

BUSY_TIMEOUT_SECONDS = 15

_MALFORMED_URL = "The database URL is malformed. Write it as postgresql://user:password@host/name."
_SAFE = "What was stored before is safe."
_FOREIGN = "is not a Weekloop database. Give --db another path."
# By PostgreSQL's error code, or else by the driver's words.
_REFUSALS = {
    "^42501": "refuses this role: {cause}. Make it the owner, or grant it CREATE on the database and on its schema.",
    "^3F000": "has no schema that this role may use. Grant it USAGE and CREATE on the schema public.",
    "^25006": "is read-only. Give the address of the primary server, and a role that may write.",
    "^42P07": "is not a Weekloop database: {cause}. Give --db an empty one.",
    "invalid connection option|bad value for": "is not a valid address: {cause}. Correct that option.",
    "disk image is malformed|malformed database": "is damaged or cut off. Restore it from a backup.",
    "not a database": _FOREIGN,
}


class Database:
    def __init__(self, location: str) -> None:
        """Open a SQLite path or a database URL, creating or upgrading its tables as needed."""
        self.url = _url(location)
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _postgresql_engine(self.url, self.name)
        # In WAL mode a reader that turns writer fails at once when locked, so writers take the lock up front.
        self._writer = self.engine.execution_options(begin="BEGIN IMMEDIATE")
        try:
            with self.translate_errors():
                upgrade(self.engine, self._writer)
        except BaseException:
            self.close()
            raise

    @property
    def is_sqlite(self) -> bool:
        return self.url.get_backend_name() == "sqlite"

    @property
    def name(self) -> str:
        return str(self.url.database) if self.is_sqlite else self.url.render_as_string(hide_password=True)

    def read(self) -> AbstractContextManager[Session]:
        return self._transaction(self.engine)

    def write(self) -> AbstractContextManager[Session]:
        """A write transaction. It commits when the block ends, and rolls back when it raises."""
        return self._transaction(self._writer)

    @contextmanager
    def snapshot(self) -> Iterator[sa.Connection]:
        """A read transaction in which every query sees the same moment, as on SQLite any transaction does."""
        engine = self.engine if self.is_sqlite else self.engine.execution_options(isolation_level="REPEATABLE READ")
        with self._transaction(engine) as session:
            yield session.connection()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, engine: sa.Engine) -> Iterator[Session]:
        with self.translate_errors(), Session(engine, expire_on_commit=False) as session, session.begin():
            yield session

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Turn the driver's errors into ones that name the cause and the fix."""
        try:
            yield
        except (sa.exc.OperationalError, sqlite3.OperationalError) as error:  # a raw connection's is not wrapped
            cause = str(getattr(error, "orig", error)).splitlines()[0]
            raise StorageError(f"The database {self.name} failed: {cause}. {_fix(cause)} {_SAFE}") from None
        except ForeignDatabaseError:
            raise InputError(f"{self.name} {_FOREIGN}") from None
        except sa.exc.DatabaseError as error:
            cause = str(error.orig).partition("\n")[0]
            signs = f"{getattr(error.orig, 'sqlstate', '')} {cause}"
            if refusal := next((text for sign, text in _REFUSALS.items() if re.search(sign, signs)), None):
                raise InputError(f"{self.name} {refusal.format(cause=cause)}") from None
            raise


def _fix(cause: str) -> str:
    if "locked" in cause:
        return "Close the other program that is writing to it, then try again."
    if any(sign in cause for sign in ("full", "I/O", "space")):
        return "Free some disk space, then try again."
    return "Check that it can be reached and written to, then try again."


def sqlite_path(location: str) -> Path:
    try:
        return Path(location).expanduser().absolute()
    except RuntimeError:
        raise InputError(f"{location} starts with an unknown home folder. Give the whole path.") from None


def _url(location: str) -> sa.URL:
    if location == ":memory:":
        raise InputError(
            "The ledger cannot be kept in memory. Give --db a file's path, and delete the file afterwards."
        )
    if "://" not in location:
        return sa.URL.create("sqlite", database=str(sqlite_path(location)))
    scheme = location.partition("://")[0].partition("+")[0].lower()
    if scheme not in ("sqlite", "postgres", "postgresql"):
        raise InputError(f"{scheme}:// databases are not supported. Give a file's path or a postgresql:// URL.")
    try:
        url = sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(_MALFORMED_URL) from None
    return _url(url.database or "") if scheme == "sqlite" else url.set(drivername="postgresql+psycopg")


def _engine(url: sa.URL, **options: Any) -> sa.Engine:
    # Parameters are chat text, which has no place in an error or a log.
    return sa.create_engine(url, hide_parameters=True, pool_size=5, max_overflow=20, **options)


def _postgresql_engine(url: sa.URL, name: str) -> sa.Engine:
    try:
        engine = _engine(url, pool_pre_ping=True, client_encoding="utf8")
    except sa.exc.ArgumentError:
        raise InputError(_MALFORMED_URL) from None

    @sa.event.listens_for(engine, "connect", insert=True)
    def require_utf8(connection: Any, _: object) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) not in ("UTF8", None):
            connection.close()
            raise InputError(
                f"{name} is encoded as {encoding}, which cannot hold every language. "
                "Use a database made with: CREATE DATABASE weekloop ENCODING 'UTF8' TEMPLATE template0"
            )

    return engine


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    path = Path(str(url.database))
    if not path.is_file():
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))  # SQLite gives its side files the same mode
        except OSError as error:
            raise InputError(f"Cannot create the database {path}: {error.strerror}. Give --db another path.") from None
    engine = _engine(url, connect_args={"timeout": BUSY_TIMEOUT_SECONDS})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # we say BEGIN ourselves
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")  # what retention deletes is overwritten

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))

    return engine
