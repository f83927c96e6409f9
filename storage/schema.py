"""Collects the metadata of all tables, for code that handles the database as a whole."""

import importlib
import pkgutil

import sqlalchemy as sa
from sqlmodel import SQLModel

import storage


def metadata() -> sa.MetaData:
    for module in pkgutil.iter_modules(storage.__path__, "storage."):
        importlib.import_module(module.name)
    return SQLModel.metadata
