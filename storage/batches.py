"""Helpers for statements on many rows, within the limits of both SQLite and PostgreSQL."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlmodel import Session, SQLModel

Item = TypeVar("Item")


def batched(items: Iterable[Item], size: int = 500) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_new(session: Session, table: type[SQLModel], rows: list[dict[str, Any]]) -> None:
    """Insert rows, skipping any that exist already, also when another process inserts them at the same time."""
    if rows:
        dialect = import_module(f"sqlalchemy.dialects.{session.get_bind().dialect.name}")  # the other is not loaded
        session.connection().execute(dialect.insert(table).on_conflict_do_nothing(), rows)
