"""A request is a message that a person addressed to the bot, or a reply to one of the bot's messages."""

from dataclasses import dataclass

from domain.events import Chat, Event
from domain.platform_traits import traits_of
from domain.platforms import Address


@dataclass(frozen=True, slots=True)
class Request:
    chat: Chat
    event: Event
    sender: str | None  # None for an anonymous admin
    text: str  # less the bot's name or the slash
    parent: Event | None = None  # the person's message that it replies to
    addressed: bool = True  # False for a mere reply under one of the bot's messages, which may be meant for anyone
    attached: tuple[str, ...] = ()  # what was read in its files, worded for the model; only an assistant run has it

    @property
    def key(self) -> str:
        return f"{self.chat.id}:{self.event.message}"

    @property
    def thread(self) -> Address:
        """Where the answer goes. Slack's threads are flat, so there it goes under the thread's parent."""
        event = self.event
        if not traits_of(event.chat).side_threads:
            return Address(event.chat, event.message, event.topic)
        return Address(event.chat, event.reply_to or event.message)
