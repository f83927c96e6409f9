"""As much of JQL as a client needs, read as Jira reads it."""

import re
from datetime import UTC, datetime, timedelta
from operator import attrgetter

from tests.support.trackers.jira_site import ACCOUNT_ZONE, BOT


def matching(issues, jql):
    """Raises ValueError for a query that is unbounded or not understood."""
    clauses, _, order = jql.partition("ORDER BY ")
    if not clauses.strip():
        raise ValueError("Unbounded JQL queries are not allowed here. Please add a search restriction to your query.")
    tests = [_test(clause.strip()) for clause in clauses.split(" AND ")]
    name, _, direction = (order or "created DESC").partition(" ")
    found = [issue for issue in issues if all(test(issue) for test in tests)]
    return sorted(found, key=attrgetter(name), reverse=direction != "ASC")


def _test(clause):
    if match := re.fullmatch(r'project = "((?:[^"\\]|\\.)*)"', clause):
        return lambda issue: issue.project == match[1].upper()
    if clause == "creator = currentUser()":
        return lambda issue: issue.creator == BOT
    if match := re.fullmatch(r"(created|updated) >= (.+)", clause):
        start = _moment(match[2])
        return lambda issue: getattr(issue, match[1]) >= start
    raise ValueError(f"Error in the JQL Query: {clause}")


def _moment(text):
    if text.isdecimal():
        return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=int(text))
    return datetime.strptime(text, '"%Y-%m-%d %H:%M"').replace(tzinfo=ACCOUNT_ZONE)
