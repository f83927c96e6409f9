from datetime import UTC, date, datetime, timedelta
from uuid import uuid4

from domain.trackers import IssueFields, NewIssue

FRIDAY = date(2026, 3, 13)


def new_issue(title="Book the venue", paragraphs=(), source=None, **fields):
    return NewIssue(str(uuid4()), IssueFields(title, **fields), paragraphs, source)


def a_minute_ago():
    return datetime.now(UTC) - timedelta(minutes=1)
