"""A ranked keyword search, looser than the `search` command: hits with more of the rarer words come first."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import TypeVar

from agent.language.script import has_han
from agent.language.search_words import Query
from agent.language.terms import terms_of
from domain.events import Event
from domain.todos import Todo
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import Visibility
from storage import events, search

MAX_KEYWORDS = 8
REPLIES_WITHIN = timedelta(days=2)
STRAIGHT_AFTER = timedelta(minutes=10)
LOOKED_AHEAD = 60
MAX_REPLIES = 4

Hit = TypeVar("Hit", Todo, Event)


def keywords(text: str) -> list[str]:
    """The words that carry meaning. Chinese has no spaces, so there they are pairs of characters."""
    found: list[str] = []
    for word in re.findall(r"\w+(?:'\w+)?", text):
        terms = terms_of(word)
        if has_han(word):
            found += sorted(terms, key=word.find)
        elif terms:
            found.append(word)
    return list(dict.fromkeys(found))[:MAX_KEYWORDS]


def todos_about(visibility: Visibility, words: str) -> list[Todo]:
    return _ranked(words, lambda query: visibility.todos_matching(query).todos)


def messages_about(visibility: Visibility, words: str) -> list[Event]:
    return _ranked(words, lambda query: visibility.messages_matching(query).events)


def among(items: Sequence[Hit], words: str, text_of: Callable[[Hit], str]) -> list[Hit]:
    """Those of these todos or messages that have some of the words. Equally good ones keep their order."""
    return _ranked(words, lambda query: [item for item in items if query and query.matches(text_of(item))])


def replies_to(tx: TeamTransaction, event: Event) -> list[Event]:
    """The replies to a message, in the same chat and so as visible. A decision seldom repeats the word searched for."""
    later = events.following(tx.session, tx.team.name, event, REPLIES_WITHIN, LOOKED_AHEAD)
    threaded = [each for each in later if each.reply_to and each.reply_to in (event.message, event.reply_to)]
    straight = [each for each in later if not each.reply_to and each.time - event.time < STRAIGHT_AFTER]
    return search.without_requests(tx.session, threaded[-MAX_REPLIES:] or straight[:MAX_REPLIES])


def _ranked(words: str, find: Callable[[Query], Sequence[Hit]]) -> list[Hit]:
    scores: dict[Hit, float] = defaultdict(float)
    for query in dict.fromkeys(map(Query.of, [words, *keywords(words)])):
        hits = find(query)
        for hit in hits:
            scores[hit] += 1 / math.log(len(hits) + 2)
    return sorted(scores, key=lambda hit: -scores[hit])
