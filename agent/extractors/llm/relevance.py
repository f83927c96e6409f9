"""Which todos some messages may be about, for when the whole list does not fit a request."""

import math
from collections import defaultdict
from collections.abc import Iterable

from agent.language.terms import terms_of
from domain.events import Event
from domain.people import Roster
from domain.todos import Todo

CITED, OWNED, CLOSED = 6.0, 4.0, 0.5  # a rare word in common counts about 3


class Relevance:
    def __init__(self, todos: Iterable[Todo], roster: Roster) -> None:
        self._roster = roster
        self._todos = {todo.id: todo for todo in todos}
        self._having: dict[tuple[str, str | None], list[str]] = defaultdict(list)
        for todo in self._todos.values():
            for sign in _signs_of(todo):
                self._having[sign].append(todo.id)

    def to_messages(self, events: Iterable[Event]) -> list[Todo]:
        """The likeliest first; those with nothing in common are left out."""
        signs: set[tuple[str, str | None]] = set()
        for event in events:
            people = (event.speaker, *(mention.account for mention in event.mentions))
            signs |= {("owner", self._roster.id_of(account)) for account in people if account}
            signs |= {("cites", f"{event.chat}/{message}") for message in (event.message, event.reply_to)}
            signs |= {("word", term) for term in terms_of(event.text)}
        return self._ranked(signs)

    def to_todo(self, todo: Todo) -> list[Todo]:
        return [other for other in self._ranked(_signs_of(todo)) if other.id != todo.id]

    def _ranked(self, signs: set[tuple[str, str | None]]) -> list[Todo]:
        scores: dict[str, float] = defaultdict(float)
        for sign in sorted(signs & self._having.keys(), key=str):  # in order, so that sums and requests repeat exactly
            having = self._having[sign]
            weight = {"cites": CITED, "owner": OWNED}.get(sign[0]) or math.log(1 + len(self._todos) / len(having))
            for todo in having:
                scores[todo] += weight

        def rank(todo: Todo) -> tuple[float, float]:
            return -scores[todo.id] * (1 if todo.is_open else CLOSED), -todo.raised.timestamp()

        return sorted((self._todos[todo] for todo in scores), key=rank)


def _signs_of(todo: Todo) -> set[tuple[str, str | None]]:
    words = " ".join([todo.title, *(cited.quote for cited in todo.evidence[:1])])
    signs: set[tuple[str, str | None]] = {("word", term) for term in terms_of(words)}
    signs |= {("cites", f"{cited.chat}/{cited.message}") for cited in todo.evidence}
    return signs | ({("owner", todo.owner)} if todo.owner else set())
