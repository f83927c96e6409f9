"""Renders a card as plain text with entities, so that nothing in the text is ever read as markup."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from unicodedata import east_asian_width

from telegram import ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity, User

from bot.platforms.utf16 import truncate, utf16_length
from domain.cards import Block, Card, Span
from domain.events import native_id, platform_of

_MAX_ENTITIES = 100  # Telegram drops the rest without a word
_ROW_BUTTONS = 4
_ROW_WIDTH = 44  # in Latin letters, about what a phone shows
_STYLES = {"bold": "bold", "italic": "italic", "struck": "strikethrough", "code": "code"}
_COLOURS = {"primary": "success", "danger": "danger"}
_ADDRESS = re.compile(r"https?://[^\s/][^\s/.]*\.[^\s/]+(/\S*)?")
_UNSENDABLE = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff\u2028-\u202e]")

# What Telegram would turn into a ping, a command or a link by itself, anywhere but in code.
_AUTO_LINKED = re.compile(
    r"""
      (?:(?<![\w.+-]) [\w.+-]+)? @ \w+ (?:[.-]\w+)*                     # a handle or an email address
    | (?<![a-z]) [a-z]+ :// [!-~]*
    | (?<![\w/]) / \w+                                                  # a command
    | (?:(?<![\w.-]) [\w.-]+)? (?<![\s.]) \.[a-z][\w-]+ (?:/[!-~]*)?    # a host, or a file name like one
    | (?u: (?<=[^\W\d]) \. [^\W\d_]{2,6} (?!\w) )                       # the end of a host in another script
    | (?<!\d) \d{1,3} (?:\.\d{1,3}){3}
    """,
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
_LOOKALIKES = str.maketrans("@/.", "＠∕․")


@dataclass(frozen=True, slots=True)
class RenderedMessage:
    text: str
    entities: Sequence[MessageEntity]
    keyboard: InlineKeyboardMarkup | None
    expects_reply: bool

    @property
    def markup(self) -> InlineKeyboardMarkup | ForceReply | None:
        """The buttons, or else a prompt to reply: never both. If anyone is pinged, only they are prompted."""
        if self.keyboard or not self.expects_reply:
            return self.keyboard
        return ForceReply(selective=any(entity.user for entity in self.entities))


def render(card: Card) -> RenderedMessage:
    spans = list(_auto_links_as_code(list(_spans(card))))
    if len(_entities(spans)) > _MAX_ENTITIES:
        spans = [_without_style(span) for span in spans]
    # If there are still too many, links are dropped before pings.
    entities = sorted(_entities(spans), key=lambda entity: entity.user is None)[:_MAX_ENTITIES]
    rows = [row for block in card.blocks for row in _rows(block)]
    text = "".join(span.text for span in spans)
    return RenderedMessage(
        text if text.strip() else "…",
        sorted(entities, key=lambda entity: entity.offset),
        InlineKeyboardMarkup(rows) if rows else None,
        expects_reply=card.asks is not None,
    )


def sendable_text(text: str, max_units: int) -> str:
    return truncate(_UNSENDABLE.sub(" ", text), max_units)


def _spans(card: Card) -> Iterator[Span]:
    for position, block in enumerate(block for block in card.blocks if block.lines):
        for number, line in enumerate(block.lines):
            if position or number:
                yield Span("\n" if number else "\n\n")
            for span in line:
                style = "bold" if block.role == "heading" and span.style == "plain" else span.style
                url = span.url if span.url and _ADDRESS.fullmatch(span.url) else None
                ping = tuple(filter(_is_user, span.ping))
                yield Span(_UNSENDABLE.sub(" ", span.text), style, url, ping)


def _is_user(account: str) -> bool:
    return platform_of(account) == "telegram" and native_id(account).isdecimal()


def _auto_links_as_code(spans: Sequence[Span]) -> Iterator[Span]:
    """Style as code whatever Telegram would link by itself. A match may lie across two spans."""
    text = "".join(span.text for span in spans)
    matches = [match.span() for match in _AUTO_LINKED.finditer(text)]
    end = 0
    for span in spans:
        start, end = end, end + len(span.text)
        if not (span.url or span.ping or span.style == "code"):
            for first, last in matches:
                if first < end and last > start:
                    first, last = max(first, start), min(last, end)
                    yield replace(span, text=text[start:first])
                    yield Span(text[first:last], "code")
                    start = last
        yield replace(span, text=text[start:end])


def _without_style(span: Span) -> Span:
    """Drop a span's style to save entities. Look-alike signs then keep Telegram from linking its text."""
    text = _AUTO_LINKED.sub(lambda word: word.group().translate(_LOOKALIKES), span.text)
    return replace(span, text=text.translate(_LOOKALIKES) if span.style == "code" else text, style="plain")


def _entities(spans: Sequence[Span]) -> list[MessageEntity]:
    entities: list[MessageEntity] = []
    end = 0
    for span in spans:
        length = utf16_length(span.text)
        start, end = end, end + length
        if not span.text.strip():
            continue
        if span.ping:
            user = User(int(native_id(span.ping[0])), span.text, is_bot=False)
            entities.append(MessageEntity("text_mention", start, length, user=user))
        elif span.url:
            entities.append(MessageEntity("text_link", start, length, url=span.url))
        if span.style != "plain" and not (span.style == "code" and (span.ping or span.url)):
            entities.append(MessageEntity(_STYLES[span.style], start, length))
    return entities


def _rows(block: Block) -> Iterator[list[InlineKeyboardButton]]:
    """Lay a block's buttons out in rows that fit a phone. All stand under the text, so a row starts with its tag."""
    if not block.buttons:
        return
    widest = max(_width(button.label) for button in block.buttons)
    per_row = _ROW_BUTTONS if block.tag else max(1, min(_ROW_BUTTONS, _ROW_WIDTH // (widest + 1)))
    for start in range(0, len(block.buttons), per_row):
        yield [
            InlineKeyboardButton(
                sendable_text(f"{block.tag}: {button.label}" if block.tag and not index else button.label, 64).strip()
                or "…",
                callback_data=button.action.encode(),
                style=_COLOURS.get(button.style),
            )
            for index, button in enumerate(block.buttons[start : start + per_row])
        ]


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)
