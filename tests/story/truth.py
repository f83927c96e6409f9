"""How the story's work really stands, by what has been said so far, and which todo stands for which work."""

import re
from dataclasses import dataclass
from datetime import date

from tests.story.script import TITLES


def named_in(title):
    return {word for word in TITLES if re.search(rf"\b{word}", title, re.IGNORECASE)}


@dataclass
class Work:
    name: str
    word: str
    owners: tuple[str, ...]
    due: date | None
    message: str  # in which it was promised or accepted
    is_open: bool = True
    blocked: bool = False
    report: str = ""  # the latest words that closed, moved, blocked or unblocked it
    todo: str | None = None


class Truth:
    def __init__(self):
        self.works = {}

    def learn(self, fact, words, message):
        if fact.news == "new":
            self.works[fact.work] = Work(fact.work, fact.word, fact.owners, fact.due, message)
            return
        work = self.works[fact.work]
        work.report, work.due = words, fact.due or work.due
        work.is_open = fact.news not in ("done", "cancelled")
        work.blocked = fact.news == "blocked"

    def work_of(self, todo):
        """The work that a todo is known to stand for, or else the first without a todo that it names or cites."""
        free, messages = [work for work in self.works.values() if not work.todo], {e.message for e in todo.evidence}
        known = (work for work in self.works.values() if todo.id and work.todo == todo.id)
        named = (work for work in free if work.word in named_in(todo.title))
        cited = (work for work in free if work.message in messages)
        return next(known, None) or next(named, None) or next(cited, None)

    def link(self, todos):
        for todo in todos:
            if work := self.work_of(todo):
                work.todo = todo.id

    def unlisted(self):
        return [work for work in self.works.values() if work.is_open and not work.todo]
