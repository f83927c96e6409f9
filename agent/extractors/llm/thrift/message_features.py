"""Describes each message by its own signs of work, and by its ties to the work around it and to the open todos."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from agent.extractors.llm.thrift.message_signals import Signals
from agent.language.scorer import steps
from agent.language.terms import approx_word_count, terms_of
from agent.perception.conversations import in_side_thread
from domain.todos import Todo

REACH = 40  # messages back, in the same chat or thread
LONGEST_SILENCE = timedelta(hours=20)
SHORT = 2  # meaningful words, at most, in a short reply
RARE = 6  # a word is rare if at most this many of the week's messages have it
_THRESHOLDS = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7)

Ties = dict[Signals, dict[str, float]]  # of each message, how strong each kind of tie is


def features_of(messages: Sequence[Signals], todos: Sequence[Todo]) -> Iterator[set[str]]:
    """The features of each message in turn."""
    ties, open_todos = _ties(messages), _OpenTodos(todos)
    named: set[str] = set()
    for message in messages:
        own = {"salience": message.salience, "work": message.work, "report": message.report}
        size = approx_word_count(message.terms)
        features = {*message.wording, *steps("words", size, 0, SHORT, 5, 10, 20), *open_todos.features(message)}
        features.update(
            step for name, value in (own | ties[message]).items() for step in steps(name, value, *_THRESHOLDS)
        )
        features |= {"reference"} if message.references else set()
        features |= {"first reference"} if message.references - named else set()
        named |= message.references
        yield features


def _ties(messages: Sequence[Signals]) -> Ties:
    ties: Ties = defaultdict(lambda: defaultdict(float))
    by_key = {message.event.key: message for message in messages}
    by_id = {(message.event.chat, message.event.message): message for message in reversed(messages)}
    counts = Counter(term for message in messages for term in message.terms)
    threads: dict[tuple[str, str | None], list[Signals]] = defaultdict(list)
    for message in messages:
        event, parent = message.event, by_id.get((message.event.chat, message.event.reply_to or ""))
        for key, chance in message.subjects.items():
            ties[by_key[key]]["names the subject"] += message.weight * chance
        if parent:
            ties[parent]["answered by work"] += message.weight
            ties[message]["answers work"] += parent.weight
        thread = threads[event.chat, event.reply_to if in_side_thread(event) else event.topic]
        rare = {term for term in message.terms if counts[term] <= RARE}
        for distance, earlier in enumerate(reversed(thread[-REACH:])):
            if event.time - earlier.event.time > LONGEST_SILENCE:
                break
            for kind, strength in _between(earlier, message, distance, rare):
                ties[earlier][f"{kind}, before work"] += message.weight * strength
                ties[message][f"{kind}, after work"] += earlier.weight * strength
        thread.append(message)
    return ties


def _between(earlier: Signals, later: Signals, distance: int, rare: set[str]) -> Iterator[tuple[str, float]]:
    """The ties between two messages of one chat or thread, which have `distance` others between them."""
    near, far = 0.6**distance, 0.93**distance
    yield from (("near", near), ("far", far / 10))
    if earlier.speaker == later.speaker:
        yield "same speaker", near
    elif approx_word_count(later.terms) <= SHORT:
        yield "short reply", near
    if earlier.speaker in later.people or later.speaker in earlier.people:
        yield "addressed", near
    if not rare.isdisjoint(earlier.terms):
        yield "rare word", far
    if earlier.references & later.references:
        yield "same ticket", far


class _OpenTodos:
    def __init__(self, todos: Sequence[Todo]) -> None:
        self._with_term: dict[str, list[Todo]] = defaultdict(list)
        self._owners = {owner for todo in todos if todo.is_open for owner in todo.owners}
        for todo in (todo for todo in todos if todo.is_open):
            for term in terms_of(todo.title):
                self._with_term[term].append(todo)

    def features(self, message: Signals) -> Iterator[str]:
        """How many words the message shares with an open todo, and with one of its speaker's."""
        sharing = [todo for term in message.terms for todo in self._with_term.get(term, ())]
        own = (todo for todo in sharing if message.speaker in todo.owners)
        for name, todos in (("words of a todo", sharing), ("words of an own todo", own)):
            yield from steps(name, max(Counter(todo.id for todo in todos).values(), default=0), 0, 1, 2)
        if message.speaker in self._owners:
            yield "has a todo"
