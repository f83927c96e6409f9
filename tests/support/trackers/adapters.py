"""Connects an adapter to its local server, for tests that need no bot around it."""

from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from uuid import uuid4

from bot.trackers.registry import TRACKERS
from config.settings import Settings
from domain.trackers import IssueFields, NewIssue
from tests.support.settings import as_settings

START = datetime(2026, 3, 9, 9, tzinfo=UTC)
SOURCE = "https://acme.slack.com/archives/C0123/p1773046800000012"


@dataclass
class Clock:
    now: datetime = START

    def __call__(self):
        return self.now

    def advance(self, period):
        self.now += period


def connect(server, variables=None, **settings):
    """The real adapter, for a `with` block. `settings` replace those of the server's main project."""
    tokens = as_settings(variables or server.variables)
    return closing(TRACKERS[server.settings.kind].connect(replace(server.settings, **settings), Settings(**tokens)))


def new_issue(title="Send the budget", *paragraphs, **fields):
    return NewIssue(str(uuid4()), IssueFields(title, **fields), paragraphs, SOURCE)
