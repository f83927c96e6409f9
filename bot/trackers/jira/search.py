"""Searches with JQL. The index lags by up to minutes, so it is used to find issues and never to read their fields."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta

from bot.trackers.jira.api import JiraApi, Json

MARKER_PROPERTY = "weekloop"
OVERLAP = timedelta(hours=1)  # allows for the index's lag and for clocks that differ


def changed_since(api: JiraApi, project: str, mark: int) -> tuple[list[str], int]:
    """The ids of issues changed since a time in epoch milliseconds, and the time to ask from next.

    The newest come first. Reading stops after one whole page from before the mark, which catches those that were
    indexed late, and keeps a poll short in the hour after a bulk edit.
    """
    start = mark - int(OVERLAP.total_seconds() * 1000)
    jql = f"project = {json.dumps(project)} AND updated >= {start} ORDER BY updated DESC"
    changed: dict[str, int] = {}
    for page in _pages(api, jql, fields=["updated"]):
        times = {found["id"]: milliseconds(datetime.fromisoformat(found["fields"]["updated"])) for found in page}
        changed |= times
        if max(times.values()) <= mark:
            break
    if not changed:
        api.check_token()
    return list(changed), max([mark, *changed.values()])


def created_with(api: JiraApi, marker: str, since: datetime) -> str | None:
    """The id of the issue that holds this marker, in any project. JQL cannot match a property, so they are compared."""
    jql = f"creator = currentUser() AND created >= {milliseconds(since - OVERLAP)} ORDER BY created DESC"
    for page in _pages(api, jql, fields=["created"], properties=[MARKER_PROPERTY]):
        for found in page:
            if (found.get("properties") or {}).get(MARKER_PROPERTY) == {"marker": marker}:
                return str(found["id"])
    api.check_token()
    return None


def milliseconds(moment: datetime) -> int:
    """JQL takes this as it is, but would read a written date in the account's time zone and only to the minute."""
    return round(moment.timestamp() * 1000)


def _pages(api: JiraApi, jql: str, **wanted: list[str]) -> Iterator[list[Json]]:
    """Each page that holds issues. A short page need not be the last, and Jira may repeat a token for ever."""
    request: Json = {"jql": jql, "maxResults": 100, **wanted}
    tokens = set()
    while True:
        page = api.query("/search/jql", request)
        if issues := page.get("issues"):
            yield issues
        if page.get("isLast") or not (token := page.get("nextPageToken")) or token in tokens:
            return
        tokens.add(token)
        request["nextPageToken"] = token
