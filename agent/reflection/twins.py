"""Merges twins, which are two todos for the same work, and drops changes that a person has rejected."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from domain.changes import Change
from domain.todos import DETAILS, Evidence, Todo

MIN_SIMILARITY = 80  # of 100


def without_rejected(changes: Iterable[Change], rejected: Sequence[Change]) -> list[Change]:
    """A rejection binds the messages it cited. A fresh promise cites other messages, and so passes."""
    rejected_work = _BySource(change.after for change in rejected if change.before is None)
    rejected_news = {(change.id, cited.key) for change in rejected for cited in change.evidence}

    def was_rejected(change: Change) -> bool:
        if change.before is None:
            return rejected_work.twin_of(change.after) is not None
        return bool(change.evidence) and all((change.id, cited.key) in rejected_news for cited in change.evidence)

    return [change for change in changes if not was_rejected(change)]


def without_twins(changes: Iterable[Change], todos: Sequence[Todo]) -> list[Change]:
    """Turn a new todo that is already on the list into news of that todo, and join equal new ones."""
    known = _BySource(todos)
    still_open = {_identity(todo): todo for todo in todos if todo.is_open}
    result: dict[object, Change] = {}
    for change in changes:
        twin = None if change.before else known.twin_of(change.after) or still_open.get(_identity(change.after))
        if twin:
            change = replace(change, before=twin, after=_updated(twin, change.after))
            if not twin.is_open or not change.evidence:
                continue
        # Closed work stays apart: the same promise made again is a new todo.
        key = change.id or (_identity(change.after) if change.after.is_open else len(result))
        if earlier := result.get(key):
            if change.before is None:
                change = replace(change, before=earlier.after, after=_updated(earlier.after, change.after))
            change = earlier.then(change)
        result[key] = change
    return list(result.values())


class ListedWork:
    """Looks up work among some todos, of which the new ones may have no id yet."""

    def __init__(self, todos: Iterable[Todo]) -> None:
        self._by_source = _BySource(())
        self._by_id: dict[str, Todo] = {}
        self._by_title: dict[str, list[Todo]] = defaultdict(list)
        for todo in todos:
            self.add(todo)

    def add(self, todo: Todo) -> None:
        self._by_source.add(todo)
        self._by_id[todo.id] = todo
        self._by_title[_title_key(todo)].append(todo)

    def holds(self, draft: Todo) -> bool:
        """Whether this new work is listed already."""
        if any(todo.is_open and draft.owner in (None, *todo.owners) for todo in self._by_title[_title_key(draft)]):
            return True
        # Another title from the same words is other work of that sentence, unless later messages have renamed it.
        twin = self._by_source.twin_of(draft)
        return twin is not None and (_alike(twin.title, draft.title) or twin.last_heard > draft.last_heard)

    def version_of(self, todo: Todo) -> Todo | None:
        """The listed version of a todo: the one with its id, or else with its title and its first message."""
        if todo.id and todo.id in self._by_id:
            return self._by_id[todo.id]
        source = {cited.key for cited in todo.evidence[:1]}
        same = (known for known in self._by_title[_title_key(todo)] if any(c.key in source for c in known.evidence))
        return min(same, key=lambda known: known.owner != todo.owner, default=None)


def _updated(known: Todo, news: Todo) -> Todo:
    added = tuple(cited for cited in news.evidence if cited not in known.evidence)
    known = replace(known, blocked=True, blocker=news.blocker) if news.blocked else known
    known = known.due_on(news.due or known.due)
    details = {name: value for name in DETAILS if (value := getattr(news, name))}
    details |= {"requester": known.requester or news.requester, "links": known.links or news.links}
    return replace(known, **details, status=news.status, evidence=known.evidence + added)


def _identity(todo: Todo) -> tuple[str, str | None]:
    return _title_key(todo), todo.owner


def _title_key(todo: Todo) -> str:
    return "".join(re.findall(r"\w+", todo.title.casefold()))


class _BySource:
    """Finds the todo that was drawn from the same words of the same message."""

    def __init__(self, todos: Iterable[Todo]) -> None:
        self._citing: dict[str, list[Todo]] = defaultdict(list)
        for todo in todos:
            self.add(todo)

    def add(self, todo: Todo) -> None:
        for cited in todo.evidence:
            self._citing[cited.key].append(todo)

    def twin_of(self, todo: Todo) -> Todo | None:
        if not todo.evidence:
            return None
        source = todo.evidence[0]
        citing = self._citing.get(source.key, ())
        # One message may hold several todos, so the title is asked first. A person may have changed it, though.
        by_title = (known for known in citing if _alike(known.title, todo.title))
        by_words = (known for known in citing if _same_words(known.evidence[0], source))
        return next(chain(by_title, by_words), None)


def _same_words(one: Evidence, other: Evidence) -> bool:
    return one.key == other.key and _alike(one.quote, other.quote)


def _alike(one: str, other: str) -> bool:
    """Numbers count in full, or "Q3 report" would be "Q4 report"."""
    from rapidfuzz import fuzz

    same_numbers = re.findall(r"\d+", one) == re.findall(r"\d+", other)
    return same_numbers and fuzz.ratio(one.casefold(), other.casefold()) >= MIN_SIMILARITY
