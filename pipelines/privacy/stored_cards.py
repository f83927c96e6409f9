"""Finds and removes the chat quotations in stored cards."""

from domain.cards import Block, Card, Line, QuoteSource, Span
from storage.purging import CLEARED

# Cards stored by release 0.1.0 have no QuoteSource. There a quotation is followed by " — ", the speaker and ", ".
ATTRIBUTION = " — "


def without_text(card: Card) -> Card:
    """The card without its text. What it quoted stays, so that an erasure can still find and edit the message."""
    spans = [span for line in _lines(card) for span in line]
    kept = [Span("", url=span.url, source=span.source) for span in spans if span.url or span.source]
    kept += [span for line in _unsourced_lines(card) for span in line if _is_attribution(span)]
    controls = (Block(buttons=block.buttons, tag=block.tag) for block in card.blocks if block.buttons or block.tag)
    return Card((Block((tuple(kept),), tag=CLEARED), *controls), card.asks)


def sources(card: Card) -> set[QuoteSource]:
    return {span.source for line in _lines(card) for span in line if span.source}


def links(card: Card) -> set[str]:
    return {span.url for line in _lines(card) for span in line if span.url}


def unsourced_speakers(card: Card) -> set[str]:
    """The names under those quotations that have no QuoteSource."""
    attributions = (span.text for line in _unsourced_lines(card) for span in line if _is_attribution(span))
    return {text.removeprefix(ATTRIBUTION).removesuffix(", ") for text in attributions}


def unsourced_anonymous_quotations(card: Card) -> list[str]:
    """The quotations that have neither a QuoteSource nor a speaker, such as a screenshot's words."""
    unattributed = (line for line in _unsourced_lines(card) if Span(ATTRIBUTION) in line)
    return [span.text.strip("“”…") for line in unattributed for span in line if span.style == "italic"]


def _is_attribution(span: Span) -> bool:
    return span.text.startswith(ATTRIBUTION) and span.text.endswith(", ")


def _lines(card: Card) -> list[Line]:
    return [line for block in card.blocks for line in block.lines]


def _unsourced_lines(card: Card) -> list[Line]:
    return [line for line in _lines(card) if not any(span.source for span in line)]
