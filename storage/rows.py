"""The base class of every table's row."""

from typing import TypeVar

from sqlmodel import SQLModel

Row = TypeVar("Row", bound=SQLModel)


class TableRow(SQLModel):
    # A table's row is never validated, and building its validator would be most of the cost of importing it.
    model_config = {"defer_build": True}
