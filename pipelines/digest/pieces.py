"""Decides where the built-in extractor's reading of a running chat is cut into pieces that are settled for good.

That extractor judges a message by those that follow it, and revises a weak candidate on later replies. So what it
finds in a conversation that is still going on is provisional, and is found anew as the conversation grows.
"""

from collections.abc import Sequence
from datetime import timedelta

from domain.events import Event

SILENCE = timedelta(minutes=30)  # in all of a team's chats; it ends a piece
MAX_PROVISIONAL = 200  # events, which bounds the work of one reading where the chats never fall silent
MIN_PROVISIONAL = 50  # that such a cut leaves


def count_to_settle(events: Sequence[Event]) -> int:
    """How many of these unsettled events, oldest first, to settle now: those before the last silence."""

    def silence_before(position: int) -> timedelta:
        return events[position].time - events[position - 1].time

    cut = max((at for at in range(1, len(events)) if silence_before(at) > SILENCE), default=0)
    if len(events) - cut <= MAX_PROVISIONAL:
        return cut
    return max(range(len(events) - 2 * MIN_PROVISIONAL, len(events) - MIN_PROVISIONAL), key=silence_before)
