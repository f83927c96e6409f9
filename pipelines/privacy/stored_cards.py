"""Stored cards, as far as they quote chat."""

from domain.cards import Block, Card, Line, Span
from storage.purging import CLEARED

ATTRIBUTION = " — "  # how View.quotation goes on after the words: then the speaker, if known, and a comma


def wordless(card: Card) -> Card:
    """Whom and what it quoted stays, so that an erasure can still find the posted message and edit it."""
    sources = tuple(span for line in _lines(card) for span in line if span.url or _is_attribution(span))
    kept = tuple(Span("", url=span.url) if span.url else span for span in sources)
    controls = (Block(buttons=block.buttons, tag=block.tag) for block in card.blocks if block.buttons or block.tag)
    return Card((Block((kept,), tag=CLEARED), *controls), card.asks)


def links(card: Card) -> set[str]:
    return {span.url for line in _lines(card) for span in line if span.url}


def speakers(card: Card) -> set[str]:
    attributions = (span.text for line in _lines(card) for span in line if _is_attribution(span))
    return {text.removeprefix(ATTRIBUTION).removesuffix(", ") for text in attributions}


def anonymous_quotations(card: Card) -> list[str]:
    """Those with no speaker, such as a screenshot's words."""
    unattributed = (line for line in _lines(card) if Span(ATTRIBUTION) in line)
    return [span.text.strip("“”…") for line in unattributed for span in line if span.style == "italic"]


def _is_attribution(span: Span) -> bool:
    return span.text.startswith(ATTRIBUTION) and span.text.endswith(", ")


def _lines(card: Card) -> list[Line]:
    return [line for block in card.blocks for line in block.lines]
