"""Looks up the messages that came shortly before another in its chat."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cached_property

from domain.events import Event, Modality

MAX_MESSAGES = 30
MAX_AGE = timedelta(days=7)


class ChatHistory:
    def __init__(self, events: Iterable[Event]) -> None:
        self._events = events

    def before(self, event: Event) -> Iterator[Event]:
        """The latest first, though those of its own thread come before all others. Nothing is done until asked for."""
        chat = self._by_chat.get(event.chat, [])
        end = bisect_left(chat, event.time, key=lambda each: each.time)
        end = self._parts.get((event.key, event.text), end)  # a transcript's turns share their message's time
        recent = [each for each in chat[max(0, end - MAX_MESSAGES) : end] if event.time - each.time <= MAX_AGE]
        yield from sorted(recent, key=lambda each: (_is_in_thread(each, event), each.time))[::-1]

    @cached_property
    def _by_chat(self) -> dict[str, list[Event]]:
        chats = defaultdict(list)
        for event in sorted(self._events, key=lambda each: each.time):
            chats[event.chat].append(event)
        return chats

    @cached_property
    def _parts(self) -> dict[tuple[str, str], int]:
        """Where in its chat each passage of a file stands."""
        placed = (pair for chat in self._by_chat.values() for pair in enumerate(chat))
        return {(each.key, each.text): at for at, each in placed if each.modality is not Modality.TEXT}


def _is_in_thread(earlier: Event, event: Event) -> bool:
    return event.reply_to is not None and event.reply_to in (earlier.message, earlier.reply_to)
