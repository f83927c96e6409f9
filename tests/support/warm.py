"""Imported by a fork server, so that each process forked from it starts with the imports done and the caches filled."""

import gc
import importlib
import tempfile
from contextlib import closing

from structlog.testing import capture_logs

from tests.support import speed
from tests.support.harness import Harness
from tests.support.sample_team import ANA, TOM

LATE_IMPORTS = (
    "bot.cli.main bot.service.serving bot.platforms.slack.receiver bot.platforms.telegram.receiver "
    "agent.extractors.llm config.teams_file alembic.command dbos openai openai.resources.chat rich.console "
    "sqlalchemy.dialects.postgresql.psycopg psycopg agent.model.client"
)

speed.apply()
for name in LATE_IMPORTS.split():
    importlib.import_module(name)
with tempfile.TemporaryDirectory() as folder, closing(Harness(f"{folder}/warm.db")) as team, capture_logs():
    team.say(TOM, "I'll send the budget by March 20")
    team.press(team.digest(), "Approve all", ANA)
gc.freeze()
