"""The command `search`: finds todos by their titles, and messages by their words."""

from dataclasses import replace

from agent.language.search_words import Query
from domain.cards import Block, Card
from domain.events import Event
from domain.excerpts import shortened
from domain.todos import Evidence
from pipelines.cards.view import MAX_SHOWN_QUOTE, heading, notice
from pipelines.commands.context import CommandContext
from pipelines.commands.replies import fit_blocks, todo_block

TODOS_SHOWN = 5
MESSAGES_SHOWN = 8
LEAD_IN = 30  # characters before the words that were found


def search(context: CommandContext) -> list[Card]:
    view, visibility, query = context.tx.view, context.visibility, Query.of(context.command.words)
    listed = visibility.todos_matching(query)
    found = visibility.messages_matching(query)
    blocks: list[Block] = []
    if listed.total:
        title = heading(view.say("found_todos", n=f"{listed.total:,}"))
        shown = (todo_block(view, visibility, todo) for todo in listed.todos[:TODOS_SHOWN])
        blocks = fit_blocks(view, [title], shown, listed.total)
    if found.events:
        title = heading(view.say("found_messages", n=f"{len(found.events)}{'+' if found.more else ''}"))
        shown = (Block((view.dated_quotation(_excerpt(event, query)),)) for event in found.events[:MESSAGES_SHOWN])
        blocks = fit_blocks(view, [*blocks, title], shown, len(found.events))
    if not blocks:
        return [notice(view.say("found_nothing", words=shortened(context.command.words, 60)))]
    return [Card(tuple(blocks))]


def _excerpt(event: Event, query: Query) -> Evidence:
    at = query.first_in(event.text)
    if at < MAX_SHOWN_QUOTE - LEAD_IN:
        return Evidence.of(event)
    return replace(Evidence.of(event), quote=f"…{event.text[at - LEAD_IN : at + MAX_SHOWN_QUOTE]}")
