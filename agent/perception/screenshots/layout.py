"""Turns a screenshot's lines into passages: a task table's rows, a chat's messages, or else paragraphs."""

from agent.perception.documents.prose import split_text
from agent.perception.screenshots.chats import messages_in
from agent.perception.screenshots.page import Page, confidence_of
from agent.perception.screenshots.paragraphs import paragraphs_of, text_of
from agent.perception.screenshots.tables import split_tables
from domain.media import Hints, Passage


def passages_of(page: Page, hints: Hints) -> list[Passage]:
    tasks, rows, prose = split_tables(page.lines)
    if tasks is None and (messages := messages_in(page, hints)):
        return messages
    placed = [*(tasks or ()), *rows]
    for lines in paragraphs_of(prose):
        placed += [(lines[0].box.top, Passage(piece, confidence_of(lines))) for piece in split_text(text_of(lines))]
    return [passage for _, passage in sorted(placed, key=lambda pair: pair[0])]
