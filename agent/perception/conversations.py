"""Groups messages into conversations."""

from collections.abc import Iterable
from datetime import timedelta

from domain.events import Event
from domain.frames import Conversation
from domain.platform_traits import traits_of

SILENCE = timedelta(hours=3)


def group_into_conversations(events: Iterable[Event]) -> list[Conversation]:
    """Group events that come oldest first. Each is in one conversation; conversations are in order of opening.

    A reply joins what it answers, however late. Anything else joins the talk in its chat or forum topic, unless
    that has been silent for hours.
    """
    groups: list[list[Event]] = []
    of_message: dict[tuple[str, str], list[Event]] = {}
    latest_in: dict[tuple[str, str | None], tuple[list[Event], Event]] = {}
    for event in events:
        place = (event.chat, event.topic)
        group = of_message.get((event.chat, event.message)) or of_message.get((event.chat, event.reply_to or ""))
        if group is None and place in latest_in and not in_side_thread(event):
            current, latest = latest_in[place]
            group = current if event.time - latest.time <= SILENCE else None
        if group is None:
            groups.append(group := [])
        group.append(event)
        of_message[event.chat, event.message] = group
        if event.reply_to:
            of_message.setdefault((event.chat, event.reply_to), group)
        if not in_side_thread(event):
            latest_in[place] = (group, event)
    return [Conversation(group[0].chat, tuple(group)) for group in groups]


def in_side_thread(event: Event) -> bool:
    """Whether this is a reply shown apart from its chat, as in Slack. Telegram shows replies in line."""
    return event.reply_to is not None and traits_of(event.chat).side_threads
