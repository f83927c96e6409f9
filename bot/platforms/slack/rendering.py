"""Renders cards and forms as Slack's Block Kit.

Text goes only into rich text and plain text elements. Slack parses neither, so it cannot ping, link or format.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from bot.platforms.fields import Fields, as_fields, as_text
from bot.platforms.slack.markup import escape
from bot.platforms.utf16 import truncate, utf16_length
from domain.cards import MAX_CHOICES, Block, Button, Card, Field, Form, Span
from domain.events import native_id, platform_of

Json = dict[str, object]

MAX_FALLBACK = 4000
MAX_HEADER = 150
MAX_CONTEXT = 2000
MAX_LABEL = 75
MAX_BUTTONS_IN_A_ROW = 25
MAX_MODAL_TITLE = 24
MAX_INPUT = 3000
MAX_URL = 3000
# Slack refuses blocks of about 13,200 characters in all. A card's words and buttons take 9,000 at most.
MAX_LINK_AND_PING_LENGTH = 4000

_STYLES = {"bold": "bold", "italic": "italic", "struck": "strike", "code": "code"}
_USER_ID = re.compile(r"[UW][A-Z0-9_]+")
_WEB_ADDRESS = re.compile(r"https?://\S+")
_OPTION_PREFIX = "="  # leads each option's value, which may not be empty


def render_blocks(card: Card) -> list[Json]:
    blocks: list[Json] = []
    for number, block in enumerate(_drop_excess_links(card).blocks):
        if block.text.strip():
            blocks.append(_text_block(block))
        buttons = [_button(button, f"press-{number}-{place}") for place, button in enumerate(block.buttons)]
        for first in range(0, len(buttons), MAX_BUTTONS_IN_A_ROW):
            blocks.append({"type": "actions", "elements": buttons[first : first + MAX_BUTTONS_IN_A_ROW]})
    return blocks


def fallback_text(card: Card, encoding: str | None = None) -> str:
    """The escaped text for notifications, which Slack does parse. With an encoding, its limit is counted in bytes."""
    lines = (line for block in card.blocks for line in block.lines)
    text = "\n".join("".join(map(_markup, line)) for line in lines).strip() or "…"
    cut = text.encode(encoding)[:MAX_FALLBACK].decode(encoding, "ignore") if encoding else text[:MAX_FALLBACK]
    return re.sub(r"<[^>]*\Z|&[a-z]*\Z", "", cut)


def render_modal(form: Form, private_metadata: str) -> Json:
    return {
        "type": "modal",
        "callback_id": "form",
        "private_metadata": private_metadata,
        "title": _plain(form.title, MAX_MODAL_TITLE),
        "submit": _plain(form.submit, MAX_MODAL_TITLE),
        "close": _plain(form.cancel, MAX_MODAL_TITLE),
        "blocks": [
            {
                "type": "input",
                "block_id": field.name,
                "label": _plain(field.label, MAX_HEADER),
                "optional": not field.required,
                "element": {"action_id": field.name, **_input(field)},
            }
            for field in form.fields
            if field.kind != "choice" or field.choices
        ],
    }


def submitted_values(view: Fields) -> dict[str, str]:
    blocks = as_fields(as_fields(view.get("state")).get("values"))
    return {name: _submitted_value(as_fields(as_fields(block).get(name))) for name, block in blocks.items()}


def _submitted_value(state: Fields) -> str:
    chosen = as_text(as_fields(state.get("selected_option")).get("value")).removeprefix(_OPTION_PREFIX)
    return chosen or as_text(state.get("selected_date") or state.get("value")).strip()


def _input(field: Field) -> Json:
    if field.kind == "date":
        return {"type": "datepicker"} | ({"initial_date": field.value} if field.value else {})
    if field.kind == "text":
        initial = truncate(field.value, MAX_INPUT)
        return {"type": "plain_text_input"} | ({"initial_value": initial} if initial else {})
    options = {
        choice.value: {"text": _plain(choice.label, MAX_LABEL), "value": _OPTION_PREFIX + choice.value}
        for choice in field.choices[:MAX_CHOICES]
    }
    select: Json = {"type": "static_select", "options": list(options.values())}
    return select | ({"initial_option": options[field.value]} if field.value in options else {})


def _drop_excess_links(card: Card) -> Card:
    """Show links as plain text once they no longer fit Slack's size limit. Pings get their room first."""
    spans = [span for block in card.blocks for line in block.lines for span in line]
    room = MAX_LINK_AND_PING_LENGTH - sum(len(_pinged_user(span) or "") for span in spans)

    def fit_link(span: Span) -> Span:
        nonlocal room
        if span.url and _WEB_ADDRESS.fullmatch(span.url) and len(span.url) <= min(room, MAX_URL):
            room -= len(span.url)
            return span
        return replace(span, url=None)

    return Card(tuple(replace(b, lines=tuple(tuple(map(fit_link, line)) for line in b.lines)) for b in card.blocks))


def _text_block(block: Block) -> Json:
    is_bare = not any(span.url or _pinged_user(span) or span.style == "struck" for line in block.lines for span in line)
    if is_bare and block.role == "heading" and "\n" not in block.text and utf16_length(block.text) <= MAX_HEADER:
        return {"type": "header", "text": _plain(block.text, MAX_HEADER)}
    if is_bare and block.role == "aside" and utf16_length(block.text) <= MAX_CONTEXT:
        return {"type": "context", "elements": [_plain(block.text, MAX_CONTEXT)]}
    spans = [span for line in block.lines for span in (Span("\n"), *line) if span.text][1:]
    if block.role == "heading":
        spans = [replace(span, style="bold") if span.style == "plain" else span for span in spans]
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": list(_elements(spans))}]}


def _elements(spans: list[Span]) -> Iterator[Json]:
    for (style, url, user), run in groupby(spans, lambda span: (span.style, span.url, _pinged_user(span))):
        element: Json = {"type": "text", "text": "".join(span.text for span in run)}
        if user:
            yield {"type": "user", "user_id": user}
            continue
        if url:
            element |= {"type": "link", "url": url}
        yield element | ({"style": {_STYLES[style]: True}} if style in _STYLES else {})


def _button(button: Button, action_id: str) -> Json:
    element: Json = {"type": "button", "action_id": action_id, "text": _plain(button.label, MAX_LABEL)}
    return element | {"value": button.action.encode()} | ({} if button.style == "plain" else {"style": button.style})


def _pinged_user(span: Span) -> str | None:
    users = (native_id(account) for account in span.ping if platform_of(account) == "slack")
    return next(filter(_USER_ID.fullmatch, users), None)


def _markup(span: Span) -> str:
    if user := _pinged_user(span):
        return f"<@{user}>"
    return escape(as_text(span.text))


def _plain(text: str, max_units: int) -> Json:
    return {"type": "plain_text", "text": truncate(text, max_units) or "…", "emoji": False}
