"""The local GitHub's repositories, and what people do in them. They move issues from acme/launch to acme/archive."""

from dataclasses import replace
from datetime import UTC
from itertools import count

from domain.todos import Status
from tests.support.trackers.github_records import DUE_LINE, Item, Repository, User
from tests.support.trackers.server import TrackerServer

_STATES = {
    Status.OPEN: ("open", "reopened"),
    Status.DONE: ("closed", "completed"),
    Status.CANCELLED: ("closed", "not_planned"),
}


class GitHubSite(TrackerServer):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._ids = count(1)
        self.bot = User(next(self._ids), "weekloop-bot")
        self.users = {}  # who can be assigned, by login in lower case
        self.repository = Repository(next(self._ids), "acme/launch")
        self.other_repository = Repository(next(self._ids), "acme/archive")
        self.repositories = [self.repository, self.other_repository]
        self.edits_lag = False  # while it is set, lists show an issue as it was before it was last edited

    def add_member(self, name, handle, email=""):
        self.users[handle.lower()] = User(next(self._ids), handle, name or None, email or None)
        return f"github:{handle.lower()}"

    def add_issue(self, title, *, is_pull_request=False, **fields):
        with self.lock:
            item = self._new_item(self.repository, User(0, "somebody"))
            item.is_pull_request = is_pull_request
            self._edit(item, title=title, **fields)
            return item.as_stored(self.address)

    def issues(self):
        with self.lock:
            items = [item for repository in self.repositories for item in repository.items.values()]
            kept = (item for item in items if item.exists and not item.is_pull_request)
            return [item.as_stored(self.address) for item in sorted(kept, key=lambda item: (item.created_at, item.id))]

    def item(self, key):
        name, _, number = key.partition("#")
        return self._named(name).items[int(number)]

    def edit(self, key, **fields):
        """Also takes `description`, and a list of `assignees`."""
        with self.lock:
            self._edit(self.item(key), **fields)

    def move(self, key):
        with self.lock:
            item = self.item(key)
            target = self.other_repository if item.repository is self.repository else self.repository
            moved = item.moved_to = replace(item, id=next(self._ids), repository=target, number=len(target.items) + 1)
            target.items[moved.number] = moved
            self._touch(moved)
            return moved.key

    def delete(self, key):
        self.item(key).is_deleted = True

    def rename(self, name):
        self.repository.former_names.append(self.repository.name)
        self.repository.name = name

    def _edit(self, item, **fields):
        self._touch(item)
        item.title, item.body = fields.pop("title", item.title), fields.pop("description", item.body)
        if "assignee" in fields:
            fields["assignees"] = filter(None, [fields.pop("assignee")])
        if "assignees" in fields:
            item.assignees = [self.users[account.removeprefix("github:")] for account in fields.pop("assignees")]
        if "due" in fields:
            due, rest = fields.pop("due"), DUE_LINE.sub("", item.body or "").strip()
            item.body = (f"Due: {due}\r\n\r\n{rest}" if due else rest) or None  # a browser sends CRLF
        if "status" in fields:
            item.state, item.state_reason = _STATES[fields.pop("status")]
        assert not fields

    def _new_item(self, repository, author):
        item = Item(next(self._ids), repository, len(repository.items) + 1, author, self._now(), self._now())
        item.is_unlisted = self.search_lags
        repository.items[item.number] = item
        return item

    def _touch(self, item):
        item.listed_as = replace(item, listed_as=None) if self.edits_lag and item.title else None
        item.updated_at, item.revision = self._now(), next(self._ids)

    def _now(self):
        return self.clock().astimezone(UTC).replace(microsecond=0)

    def _named(self, name):
        names = ((known, each) for each in self.repositories for known in (each.name, *each.former_names))
        return next((repository for known, repository in names if known.lower() == name.lower()), None)

    def _listed(self, repository):
        items = (item for item in repository.items.values() if item.exists)
        shown = (item for item in items if not (self.search_lags and item.is_unlisted == self.search_lags))
        return [item.listed_as if self.edits_lag and item.listed_as else item for item in shown]
