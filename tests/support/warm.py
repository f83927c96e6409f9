"""Imported by a fork server, so that each process forked from it starts with the imports done."""

import gc
import importlib

from agent.extractors.builtin.extractor import BuiltinExtractor
from tests.support.model.weeks import week_of

LATE_IMPORTS = (
    "bot.cli.main bot.service.serving bot.platforms.slack.receiver bot.platforms.telegram.receiver "
    "agent.extractors.llm config.teams_file alembic.command dbos openai openai.resources.chat rich.console "
    "sqlalchemy.dialects.sqlite sqlalchemy.dialects.postgresql.psycopg psycopg"
)

for name in LATE_IMPORTS.split():
    importlib.import_module(name)
BuiltinExtractor().extract(week_of("Ana: I'll send the budget by March 20"))
gc.freeze()
