"""Builds a card of one line."""

from domain.actions import Action
from domain.cards import Block, Button, Card, Span


def card(*spans, buttons=(), asks=None):
    line = tuple(Span(span) if isinstance(span, str) else span for span in spans)
    return Card((Block((line,), tuple(Button(label, Action("approve", 1, 2)) for label in buttons)),), asks)
