"""Opens the database, and provides its read and write transactions."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session

from domain.errors import InputError, StorageError
from storage.upgrade import upgrade

BUSY_TIMEOUT_SECONDS = 15


class Database:
    def __init__(self, location: str) -> None:
        """Open a SQLite path or a database URL, creating or upgrading its tables as needed."""
        self.url = _url(location)
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _engine(self.url, pool_pre_ping=True)
        # In WAL mode a reader that turns writer fails at once when locked, so writers take the lock up front.
        self._writer = self.engine.execution_options(begin="BEGIN IMMEDIATE")
        with self.translate_errors():
            upgrade(self.engine, self._writer)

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
        except sa.exc.OperationalError as error:
            cause = str(error.orig).splitlines()[0]
            raise StorageError(f"The database {self.name} failed: {cause}. {_fix(cause)} Nothing was lost.") from None
        except sa.exc.DatabaseError as error:
            if "malformed" in str(error.orig):
                raise InputError(f"{self.name} is damaged or cut off. Restore it from a backup.") from None
            if "not a database" not in str(error.orig):
                raise
            raise InputError(f"{self.name} is not a Weekloop database. Give --db another path.") from None


def _fix(cause: str) -> str:
    if "locked" in cause:
        return "Close the other program that is writing to it, then try again."
    if any(sign in cause for sign in ("full", "I/O", "space")):
        return "Free some disk space, then try again."
    return "Check that it can be reached and written to, then try again."


def _url(location: str) -> sa.URL:
    if location == ":memory:":
        raise InputError(
            "The ledger cannot be kept in memory. Give --db a file's path, and delete the file afterwards."
        )
    if "://" not in location:
        return sa.URL.create("sqlite", database=str(Path(location).expanduser().absolute()))
    scheme = location.partition("://")[0].partition("+")[0].lower()
    if scheme not in ("sqlite", "postgres", "postgresql"):
        raise InputError(f"{scheme}:// databases are not supported. Give a file's path or a postgresql:// URL.")
    try:
        url = sa.make_url(location)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError("The database URL is malformed. Write it as postgresql://user:password@host/name.") from None
    return _url(url.database or "") if scheme == "sqlite" else url.set(drivername="postgresql+psycopg")


def _engine(url: sa.URL, **options: Any) -> sa.Engine:
    # Parameters are chat text, which has no place in an error or a log.
    return sa.create_engine(url, hide_parameters=True, pool_size=5, max_overflow=20, **options)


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
