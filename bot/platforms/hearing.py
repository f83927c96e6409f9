"""Hands messages to the inbox, so that one which cannot be stored does not hold up the others."""

from collections.abc import Sequence

import structlog

from domain.errors import StorageError
from domain.platforms import Heard, Inbox

log = structlog.get_logger()


def hear_or_skip(inbox: Inbox, messages: Sequence[Heard]) -> None:
    """Store the messages, skipping any that fails by itself. After a StorageError, all have to be given again."""
    if not messages:
        return
    try:
        inbox.hear(messages)
    except StorageError:
        raise
    except Exception:
        if len(messages) == 1:
            log.exception("A message could not be handled", key=messages[0].event.key)
            inbox.skipped(messages[0].chat.id, messages[0].event.message)
        else:
            for message in messages:
                hear_or_skip(inbox, [message])
