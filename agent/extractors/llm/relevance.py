"""Ranks todos by relevance to some messages, for when the whole list does not fit a request."""

import math
from collections import defaultdict
from collections.abc import Iterable

from agent.language.terms import terms_of
from domain.events import Event
from domain.people import Roster
from domain.todos import Todo

Feature = tuple[str, str | None]  # what a todo and a message can share: a word, an owner or a cited message
CITED, OWNED, CLOSED = 6.0, 4.0, 0.5  # a rare word in common counts about 3


class Relevance:
    def __init__(self, todos: Iterable[Todo], roster: Roster) -> None:
        self._roster = roster
        self._todos = {todo.id: todo for todo in todos}
        self._todos_with: dict[Feature, list[str]] = defaultdict(list)
        for todo in self._todos.values():
            for feature in _features_of(todo):
                self._todos_with[feature].append(todo.id)

    def to_messages(self, events: Iterable[Event]) -> list[Todo]:
        """The todos that share something with these messages, the most relevant first."""
        features: set[Feature] = set()
        for event in events:
            people = (event.speaker, *(mention.account for mention in event.mentions))
            features |= {("owner", self._roster.id_of(account)) for account in people if account}
            features |= {("cites", f"{event.chat}/{message}") for message in (event.message, event.reply_to)}
            features |= {("word", term) for term in terms_of(event.text)}
        return self._ranked(features)

    def to_todo(self, todo: Todo) -> list[Todo]:
        return [other for other in self._ranked(_features_of(todo)) if other.id != todo.id]

    def _ranked(self, features: set[Feature]) -> list[Todo]:
        scores: dict[str, float] = defaultdict(float)
        for feature in sorted(features & self._todos_with.keys(), key=str):  # so sums and requests repeat exactly
            sharing = self._todos_with[feature]
            weight = {"cites": CITED, "owner": OWNED}.get(feature[0]) or math.log(1 + len(self._todos) / len(sharing))
            for todo in sharing:
                scores[todo] += weight

        def rank(todo: Todo) -> tuple[float, float]:
            return -scores[todo.id] * (1 if todo.is_open else CLOSED), -todo.raised.timestamp()

        return sorted((self._todos[todo] for todo in scores), key=rank)


def _features_of(todo: Todo) -> set[Feature]:
    words = " ".join([todo.title, *(cited.quote for cited in todo.evidence[:1])])
    features: set[Feature] = {("word", term) for term in terms_of(words)}
    features |= {("cites", f"{cited.chat}/{cited.message}") for cited in todo.evidence}
    return features | {("owner", owner) for owner in todo.waiting_for}
