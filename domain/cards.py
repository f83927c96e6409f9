"""Cards and forms: the bot's messages in a platform-neutral shape, which each platform draws in its own way.

Every string in a card is data. A platform has to draw it so that it cannot format, link or ping.
"""

from dataclasses import dataclass, field
from typing import Literal

from domain.actions import Action
from domain.files import FileKind

# Small enough for one message on every platform, however it is escaped.
MAX_CARD_TEXT = 3400  # UTF-16 units
MAX_CARD_BLOCKS = 20
MAX_CARD_BUTTONS = 40
MAX_CHOICES = 100


@dataclass(frozen=True, slots=True)
class QuoteSource:
    """Whose message a span quotes, so that erasure can find the cards that show it."""

    account: str | None
    event: str  # an Event.key


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    style: Literal["plain", "bold", "italic", "struck", "code"] = "plain"
    url: str | None = None
    ping: tuple[str, ...] = ()  # a person's accounts: mention the one on this platform, or else show the text
    source: QuoteSource | None = field(default=None, compare=False)  # never drawn


Line = tuple[Span, ...]
ButtonStyle = Literal["plain", "primary", "danger"]


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    action: Action
    style: ButtonStyle = "plain"


@dataclass(frozen=True, slots=True)
class Block:
    lines: tuple[Line, ...] = ()
    buttons: tuple[Button, ...] = ()
    role: Literal["body", "heading", "aside"] = "body"
    tag: str = ""  # such as "T-12": names the buttons where they cannot stand beside their block

    @property
    def text(self) -> str:
        return "\n".join("".join(span.text for span in line) for line in self.lines)


@dataclass(frozen=True, slots=True)
class Card:
    blocks: tuple[Block, ...]
    asks: Action | None = None  # a reply to this card fills in this action's field
    file: FileKind | None = None  # the card is this file's caption. The file is made when it is sent, and never stored

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks if block.lines)

    @property
    def buttons(self) -> tuple[Button, ...]:
        return tuple(button for block in self.blocks for button in block.buttons)

    @property
    def fits(self) -> bool:
        return (
            len(self.blocks) <= MAX_CARD_BLOCKS
            and len(self.buttons) <= MAX_CARD_BUTTONS
            and len(self.text.encode("utf-16-le", "replace")) // 2 <= MAX_CARD_TEXT
        )


@dataclass(frozen=True, slots=True)
class Choice:
    label: str
    value: str


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    kind: Literal["text", "date", "choice"] = "text"
    value: str = ""  # what it holds now; a date in ISO form; empty for none
    choices: tuple[Choice, ...] = ()
    required: bool = False
    is_detail: bool = False  # seldom set: where space is short, it is listed only if it has a value

    @property
    def shown(self) -> str:
        """Its value, or the label of that choice."""
        return next((choice.label for choice in self.choices if choice.value == self.value), self.value)


@dataclass(frozen=True, slots=True)
class Form:
    """A few questions. The answers come back as a press of `action` with `values`."""

    title: str
    action: Action
    fields: tuple[Field, ...]
    submit: str
    cancel: str
