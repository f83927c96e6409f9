"""Handles each button press once, and never one whose presser was told that it was not saved.

Telegram repeats updates until they are confirmed, and confirms them only in order. While the database is down, a press
at the head of the queue is confirmed, and so gone, before it is turned down. One behind an unstored message has to
stay in the queue, and only this process knows that it was turned down. So after any end but a clean one, the next
process turns down the presses that it finds waiting behind other updates.
"""

from collections.abc import Sequence
from itertools import takewhile

import structlog

from bot.platforms.fields import Fields, MalformedError, as_fields, as_integer, as_text
from bot.platforms.telegram.api import BotApi
from bot.platforms.telegram.messages import chat_of, person_of
from bot.platforms.telegram.rendering import sendable_text
from domain.errors import StorageError
from domain.platforms import Inbox, Outcome, Press

_HANDLED_CURSOR = "telegram:pressed"
_RECEIVING_CURSOR = "telegram:receiving"  # not empty from a receiver's start until its clean stop
_MAX_NOTICE = 200
_MAX_TOAST = 60  # a longer notice would fade before it is read, so it comes as an alert

log = structlog.get_logger()


class PressHandler:
    def __init__(self, api: BotApi, inbox: Inbox) -> None:
        """Record that receiving has begun. Raises StorageError."""
        self._api, self._inbox = api, inbox
        self._follows_crash = bool(inbox.cursor(_RECEIVING_CURSOR))
        self._answered = set((inbox.cursor(_HANDLED_CURSOR) or "").split())
        self._doubtful: set[str] = set()  # an earlier process may have turned these down
        inbox.advance(_RECEIVING_CURSOR, "yes")

    def note_batch(self, batch: Sequence[Fields]) -> None:
        """Call this with every batch, even an empty one, before any of its updates is handled."""
        if self._follows_crash:
            self._doubtful = set(map(_press_id, filter(is_press, batch[len(_leading_presses(batch)) :])))
            self._follows_crash = False
        unconfirmed = set(map(_press_id, batch))
        self._answered &= unconfirmed
        self._doubtful &= unconfirmed

    def handle(self, update: Fields) -> None:
        if _press_id(update) in self._answered:
            return
        outcome = Outcome()
        try:
            press = _press_of(update)
            is_doubtful = _press_id(update) in self._doubtful
            outcome = self._inbox.not_saved(press.chat, restarted=True) if is_doubtful else self._inbox.press(press)
        except StorageError:
            raise
        except Exception:
            log.exception("A press could not be handled", update=update.get("update_id"))
        self._answer(update, outcome)
        self._inbox.advance(_HANDLED_CURSOR, " ".join(sorted(self._answered)))

    def turn_down(self, batch: Sequence[Fields]) -> None:
        """Tell pressers that the database is down. Messages can wait for it, but a press needs an answer now."""
        waiting = [update for update in batch if is_press(update) and _press_id(update) not in self._answered]
        if waiting and (leading := _leading_presses(batch)):
            after = (as_integer(leading[-1].get("update_id")) or 0) + 1
            self._api.call("getUpdates", offset=after, limit=1, timeout=0)
        for update in waiting:
            self._doubtful.add(_press_id(update))
            try:
                self._answer(update, self._inbox.not_saved(_press_of(update).chat))
            except MalformedError:
                self._answer(update, Outcome())

    def close(self) -> None:
        """Record a clean stop, unless a press that was turned down may still be in Telegram's queue."""
        if not (self._follows_crash or self._doubtful):
            self._inbox.advance(_RECEIVING_CURSOR, "")

    def _answer(self, update: Fields, outcome: Outcome) -> None:
        """Answer a press in the background, so that a slow answer holds up no later update."""
        self._answered.add(_press_id(update))
        query, notice = as_fields(update["callback_query"]).get("id"), sendable_text(outcome.notice, _MAX_NOTICE)
        if query is None:
            return
        self._api.call_in_background(
            "answerCallbackQuery",
            on_failure="The answer to a press was not shown",
            callback_query_id=query,
            text=notice or None,
            show_alert=len(notice) > _MAX_TOAST or None,
        )


def is_press(update: Fields) -> bool:
    return "callback_query" in update


def _leading_presses(batch: Sequence[Fields]) -> list[Fields]:
    return list(takewhile(is_press, batch))


def _press_of(update: Fields) -> Press:
    query = as_fields(update["callback_query"])
    person, message = person_of(query.get("from")), as_fields(query.get("message"))
    number = as_integer(message.get("message_id"))
    return Press(
        data=as_text(query.get("data")),
        account=person.id if person else None,
        chat=chat_of(message.get("chat") or query.get("from")).id,
        message=str(number) if number else None,
    )


def _press_id(update: Fields) -> str:
    return f"{update.get('update_id')}:{as_fields(update.get('callback_query')).get('id')}"
