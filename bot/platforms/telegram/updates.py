"""Passes a batch of Telegram's updates to the inbox, in order."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import structlog

from bot.platforms.fields import Fields, as_fields, as_integer, as_rows
from bot.platforms.hearing import hear_or_skip
from bot.platforms.telegram.api import TelegramIdentity
from bot.platforms.telegram.chat_access import has_left, may_be_member
from bot.platforms.telegram.live_reactions import live_update
from bot.platforms.telegram.messages import chat_of, parse_incoming, person_of
from bot.platforms.telegram.platform import TelegramPlatform
from bot.platforms.telegram.presses import PressHandler, is_press
from domain.errors import StorageError
from domain.events import Chat
from domain.people import Person
from domain.platforms import Heard, Inbox

MESSAGE_KINDS = ("message", "edited_message", "channel_post", "edited_channel_post")
UPDATE_KINDS = (*MESSAGE_KINDS, "callback_query", "message_reaction", "my_chat_member", "chat_member")

log = structlog.get_logger()


class UpdateHandler:
    def __init__(self, platform: TelegramPlatform, inbox: Inbox, me: TelegramIdentity, presses: PressHandler) -> None:
        self._platform = platform
        self._inbox = inbox
        self._me = me
        self._presses = presses

    def commit(self, updates: Sequence[Fields]) -> None:
        """Store a batch, skipping an update that cannot be handled. After a StorageError it may be given again."""
        try:
            self._commit(updates)
        except StorageError:
            self._presses.turn_down(updates)
            raise

    def _commit(self, updates: Sequence[Fields]) -> None:
        messages: list[Heard] = []
        for update in updates:
            message = message_in(update)
            with _skip_on_error(update.get("update_id")):
                if message and (incoming := self._parse(message)):
                    messages.append(incoming)
                    continue
                hear_or_skip(self._inbox, messages)
                messages = []
                if is_press(update):
                    self._presses.handle(update)
                elif "message_reaction" in update:
                    self._handle_reaction(as_fields(update["message_reaction"]), update.get("update_id"))
                elif message:
                    self._handle_service_message(message)
                else:
                    self._handle_membership(update)
        hear_or_skip(self._inbox, messages)

    def _parse(self, message: Fields) -> Heard | None:
        try:
            return parse_incoming(message, self._me)
        except Exception:
            self._inbox.skipped(chat_of(message.get("chat")).id, str(as_integer(message.get("message_id"))))
            raise

    def _handle_reaction(self, change: Fields, update: object) -> None:
        if reacted := live_update(change):
            reacted.report_live(self._inbox, f"{change.get('date')}:{update}")

    def _handle_service_message(self, message: Fields) -> None:
        chat = chat_of(message.get("chat"))
        if new := as_integer(message.get("migrate_to_chat_id")):
            self._inbox.moved(chat.id, f"telegram:{new}")
        if old := as_integer(message.get("migrate_from_chat_id")):
            self._inbox.moved(f"telegram:{old}", chat.id)
        joined = map(person_of, as_rows(message.get("new_chat_members")))
        people = list(filter(None, [*joined, person_of(message.get("left_chat_member"), left=True)]))
        if people or "new_chat_title" in message:
            self._report_members(chat, people)

    def _handle_membership(self, update: Fields) -> None:
        if own := as_fields(update.get("my_chat_member")):
            chat = chat_of(own.get("chat"))
            if chat.id in self._inbox.watched("telegram"):
                self._platform.report_access(self._inbox, chat.id)
        elif change := as_fields(update.get("chat_member")):  # large groups announce no leavers, but admins get this
            member = as_fields(change.get("new_chat_member"))
            if person := person_of(member.get("user"), left=has_left(member)):
                self._report_members(chat_of(change.get("chat")), [person])

    def _report_members(self, chat: Chat, people: Sequence[Person]) -> None:
        """Tell the inbox who joined or left. Somebody who is still in another watched chat has not left."""
        others = [other for other in self._inbox.watched("telegram") if other != chat.id]
        stay = {p.id for p in people if p.left and any(may_be_member(self._platform.api, o, p.id) for o in others)}
        self._inbox.meet(chat, [replace(person, left=False) if person.id in stay else person for person in people])


def message_in(update: Fields) -> Fields:
    return next((as_fields(update[kind]) for kind in MESSAGE_KINDS if kind in update), {})


@contextmanager
def _skip_on_error(what: object) -> Iterator[None]:
    try:
        yield
    except StorageError:
        raise
    except Exception:
        log.exception("A Telegram update could not be handled", update=what)
