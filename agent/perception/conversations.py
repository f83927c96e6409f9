"""Which messages belong together."""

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
    on_the_floor: dict[tuple[str, str | None], tuple[list[Event], Event]] = {}
    for event in events:
        floor = (event.chat, event.topic)
        group = of_message.get((event.chat, event.message)) or of_message.get((event.chat, event.reply_to or ""))
        if group is None and floor in on_the_floor and not in_side_thread(event):
            current, latest = on_the_floor[floor]
            group = current if event.time - latest.time <= SILENCE else None
        if group is None:
            groups.append(group := [])
        group.append(event)
        of_message[event.chat, event.message] = group
        if event.reply_to:
            of_message.setdefault((event.chat, event.reply_to), group)
        if not in_side_thread(event):
            on_the_floor[floor] = (group, event)
    return [Conversation(group[0].chat, tuple(group)) for group in groups]


def in_side_thread(event: Event) -> bool:
    """Slack folds replies away from the channel; Telegram shows them in line."""
    return event.reply_to is not None and traits_of(event.chat).side_threads
