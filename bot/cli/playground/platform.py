"""The terminal as a chat platform. Buttons are drawn with numbers, to be pressed by typing them."""

import itertools
import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from bot.cli.terminal.screen import Screen
from domain.cards import Block, Button, Card
from domain.errors import UnreadableError
from domain.events import Attachment, Chat
from domain.platforms import Address, Inbox

CHAT = Chat("terminal:team", "team")


@dataclass(frozen=True, slots=True)
class Numbered:
    chat: str
    message: str
    button: Button


class TerminalPlatform:
    def __init__(self, screen: Screen, edited_title: str) -> None:
        self._screen, self._edited_title = screen, edited_title
        self._ids = itertools.count(1)
        self._unseen: dict[str, tuple[Address, Card, bool]] = {}
        self.last_message: str | None = None
        self.buttons: list[Numbered] = []

    def next_message(self) -> str:
        self.last_message = str(next(self._ids))
        return self.last_message

    def post(self, address: Address, card: Card, key: str) -> str:
        message = self.next_message()
        self._unseen[message] = address, card, False
        return message

    def edit(self, address: Address, message: str, card: Card) -> None:
        self._unseen[message] = address, card, message not in self._unseen or self._unseen[message][2]

    def draw(self) -> None:
        """A terminal cannot change what it has printed, so each message is drawn once the bot has settled."""
        while self._unseen:
            message = next(iter(self._unseen))
            address, card, edited = self._unseen.pop(message)
            blocks = tuple(self._numbered(address, message, block) for block in card.blocks)
            self._screen.card(self._edited_title if edited else "Weekloop", Card(blocks))

    def _numbered(self, address: Address, message: str, block: Block) -> Block:
        first = len(self.buttons) + 1
        self.buttons += [Numbered(address.chat, message, button) for button in block.buttons]
        labelled = (replace(button, label=f"{n} {button.label}") for n, button in enumerate(block.buttons, first))
        return replace(block, buttons=tuple(labelled))

    def find(self, address: Address, key: str, since: datetime) -> str | None:
        return None  # a post here cannot lose its reply

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        try:
            shutil.copyfile(attachment.source or "", target)
        except OSError as error:
            raise UnreadableError(f"{attachment.name}: {error.strerror}.") from None

    def describe(self, chat: str) -> Chat | None:
        return CHAT if chat == CHAT.id else None

    def pull(self, inbox: Inbox, chat: str) -> None:
        inbox.meet(CHAT, ())
