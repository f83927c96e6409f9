"""Imported by the drill's fork server: what every run would load and compile anew is done here once."""

import gc
import importlib
import tempfile
from contextlib import closing

from structlog.testing import capture_logs

import tests.support.warm  # noqa: F401
from tests.support.harness import Harness
from tests.support.sample_team import ANA, TOM

LATE_IMPORTS = (
    "httpcore bot.output.files pipelines.runtime.workflows bot.trackers.github.tracker bot.trackers.jira.tracker"
)

for name in LATE_IMPORTS.split():
    importlib.import_module(name)
with tempfile.TemporaryDirectory() as folder, closing(Harness(f"{folder}/warm.db")) as team, capture_logs():
    team.say(TOM, "I'll send the budget by March 20")
    digest = team.digest()
    team.ask(ANA, "drop 9", chat=team.config.review, under=digest)
    team.press(digest, "Approve all", ANA)
    for request in ("add todo: Tom to sign the lease by March 20", "push the budget a week", "recap", "done T-1"):
        team.ask(ANA, request)
gc.freeze()
