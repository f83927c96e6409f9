"""A column that holds a domain record as JSON text, the same on every database, and conditions on columns."""

from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter

from domain.clock import TOLERANCE


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    """One for each shape: SQLAlchemy copies a column's type for every engine."""
    return TypeAdapter(shape)


class Json(sa.TypeDecorator[Any]):
    """Stores a record as JSON. Rows outlive releases: a new field needs a default, and a renamed one a migration."""

    impl = sa.Text
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else _adapter(self.shape).dump_json(value).decode()

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else _adapter(self.shape).validate_json(value)


def json_column(shape: Any, *, nullable: bool = False) -> sa.Column[Any]:
    return sa.Column(Json(shape), nullable=nullable)


def json_contains(column: Any, text: str) -> sa.ColumnElement[bool]:
    """A condition on a JSON column's text, which spares parsing its records."""
    return sa.type_coerce(column, sa.Text).contains(text, autoescape=True)


def lies_since(column: Any, since: datetime, now: datetime) -> sa.ColumnElement[bool]:
    """A condition on a time, which leaves out those that a wrong clock has put in the future."""
    return sa.and_(column >= since, column <= now + TOLERANCE)
