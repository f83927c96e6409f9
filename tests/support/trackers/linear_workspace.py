"""The local Linear's records, and what people do to them. Records are dicts with the schema's own field names."""

from datetime import UTC, date, datetime, timedelta
from itertools import count
from uuid import uuid4

from domain.todos import Status
from tests.support.trackers.linear_graphql import page_of
from tests.support.trackers.server import StoredIssue, TrackerServer

# By position. The list is served in no order, and a type may occur twice.
STATES = {
    "Triage": "triage",
    "Backlog": "backlog",
    "Todo": "unstarted",
    "Ready": "unstarted",
    "In Review": "started",
    "Done": "completed",
    "Released": "completed",
    "Canceled": "canceled",
    "Duplicate": "duplicate",
}
_STATE_NAMES = {Status.OPEN: "Todo", Status.DONE: "Done", Status.CANCELLED: "Canceled"}
_CLOSED = {"completed": Status.DONE, "canceled": Status.CANCELLED, "duplicate": Status.CANCELLED}


class LinearWorkspace(TrackerServer):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.teams, self.users, self.records = {}, {}, {}  # teams by key, the others by id
        self._ids_by_key, self._unlisted = {}, set()
        self.add_team("ENG", "Engineering")
        self.add_team("OPS", "Operations")

    def add_team(self, key, name):
        states = {
            state: {"id": str(uuid4()), "name": state, "type": kind, "position": position}
            for position, (state, kind) in enumerate(STATES.items())
        }
        team = {"id": str(uuid4()), "key": key, "name": name, "states_by_name": states, "numbers": count(1)}
        self.teams[key] = team | {"states": lambda _, **paging: page_of(states.values(), **paging)}

    def add_member(self, name, handle, email="", *, active=True, app=False):
        user = {"id": str(uuid4()), "name": name, "displayName": handle, "email": email, "active": active, "app": app}
        self.users[user["id"]] = user
        return f"linear:{user['id']}"

    def add_issue(self, title, **fields):
        with self.lock:
            record = self._insert(self._blank(str(uuid4()), self.teams["ENG"]))
            self._set(record, title=title, **{"status": Status.OPEN} | fields)
            return _stored(record)

    def issues(self):
        with self.lock:
            return [_stored(record) for record in self.records.values() if not record["trashed"]]

    def record(self, key):
        return self.records[self._ids_by_key[key]]

    def edit(self, key, **fields):
        """Also takes `state`, by name."""
        with self.lock:
            self._set(self.record(key), **fields)
            self._touch(self.record(key))

    def move(self, key):
        with self.lock:
            record = self.record(key)
            team = self.teams["OPS" if record["team"]["key"] == "ENG" else "ENG"]
            record.update(team=team, state=team["states_by_name"][record["state"]["name"]])
            self._number(record)
            self._touch(record)
            return record["identifier"]

    def archive(self, key):
        self.record(key)["archivedAt"] = _timestamp(self.clock())

    def delete(self, key):
        """Put an issue in the trash."""
        self.record(key).update(trashed=True, archivedAt=_timestamp(self.clock()))

    def purge(self, key):
        """Remove an issue for good, as happens after 30 days in the trash."""
        with self.lock:
            del self.records[self._ids_by_key[key]]

    def _set(self, record, **fields):
        states = record["team"]["states_by_name"]
        for name, value in fields.items():
            match name:
                case "status" | "state":
                    record["state"] = states[_STATE_NAMES[value] if name == "status" else value]
                case "assignee":
                    record["assignee"] = value and self.users[value.removeprefix("linear:")]
                case "due":
                    record["dueDate"] = value and value.isoformat()
                case _:
                    record[name] = value

    def _blank(self, issue_id, team):
        empty = dict.fromkeys(("assignee", "dueDate", "trashed", "archivedAt"))
        return empty | {"id": issue_id, "team": team, "state": team["states_by_name"]["Triage"], "description": ""}

    def _insert(self, record):
        record["updatedAt"] = _timestamp(self.clock())
        self.records[record["id"]] = record
        self._number(record)
        if self.search_lags:
            self._unlisted.add((record["id"], self.search_lags))
        return record

    def _number(self, record):
        key = f"{record['team']['key']}-{next(record['team']['numbers'])}"
        record.update(identifier=key, url=f"https://linear.app/acme/issue/{key}/slug")
        self._ids_by_key[key] = record["id"]

    def _touch(self, record):
        """Different issues may share a time, but one issue's time moves on even if the clock stands still."""
        after_last = datetime.fromisoformat(record["updatedAt"]) + timedelta(milliseconds=1)
        record["updatedAt"] = _timestamp(max(self.clock(), after_last))


def _timestamp(time):
    return time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _stored(record):
    return StoredIssue(
        key=record["identifier"],
        url=record["url"],
        title=record["title"],
        description=record["description"],
        assignee=record["assignee"] and f"linear:{record['assignee']['id']}",
        due=record["dueDate"] and date.fromisoformat(record["dueDate"]),
        status=_CLOSED.get(record["state"]["type"], Status.OPEN),
    )
