"""The terminal as a chat platform. Buttons are drawn with numbers, to be pressed by typing them."""

import itertools
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from bot.cli.terminal.screen import Screen
from config.unreadable import UnreadableFileError
from domain.cards import Block, Card, Span
from domain.events import Attachment, Chat
from domain.files import File
from domain.platforms import Address, Inbox, Press

CHAT = Chat("terminal:team", "team")


class TerminalPlatform:
    def __init__(self, screen: Screen, edited_title: str, folder: Path) -> None:
        self._screen, self._edited_title, self._folder = screen, edited_title, folder
        self._ids = itertools.count(1)
        self._undrawn: dict[str, tuple[Address, Card, bool]] = {}
        self.last_message: str | None = None
        self.presses: list[Press] = []  # one for each numbered button, still without a presser

    def next_message(self) -> str:
        self.last_message = str(next(self._ids))
        return self.last_message

    def post(self, address: Address, card: Card, key: str) -> str:
        message = self.next_message()
        self._undrawn[message] = address, card, False
        return message

    def upload(self, address: Address, caption: Card, key: str, file: File) -> str:
        path = self._folder / file.name
        path.write_bytes(file.content)
        return self.post(address, Card((*caption.blocks, Block(((Span(str(path), url=path.as_uri()),),)))), key)

    def edit(self, address: Address, message: str, card: Card) -> None:
        self._undrawn[message] = address, card, message not in self._undrawn or self._undrawn[message][2]

    def draw(self) -> list[Card]:
        """Print and return the new and edited messages. Call it when the bot is idle: print cannot be changed."""
        drawn = []
        while self._undrawn:
            message = next(iter(self._undrawn))
            address, card, edited = self._undrawn.pop(message)
            blocks = tuple(self._numbered(address, message, block) for block in card.blocks)
            self._screen.card(self._edited_title if edited else "Weekloop", Card(blocks))
            drawn.append(card)
        return drawn

    def _numbered(self, address: Address, message: str, block: Block) -> Block:
        first = len(self.presses) + 1
        self.presses += [Press(b.action.encode(), None, address.chat, message, opens_forms=True) for b in block.buttons]
        labelled = (replace(button, label=f"{n} {button.label}") for n, button in enumerate(block.buttons, first))
        return replace(block, buttons=tuple(labelled))

    def find(self, address: Address, key: str, since: datetime) -> str | None:
        return None  # a post here cannot lose its reply

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        try:
            shutil.copyfile(attachment.source or "", target)
        except OSError as error:
            raise UnreadableFileError("file_unopened", why=error.strerror) from None

    def describe(self, chat: str) -> Chat | None:
        return CHAT if chat == CHAT.id else None

    def pull(self, inbox: Inbox, chat: str) -> None:
        inbox.meet(CHAT, ())
