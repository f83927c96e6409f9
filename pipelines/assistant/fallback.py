"""Answers an open question with a keyword search when no model can be asked, and says that it did."""

from domain.cards import Block, Card
from domain.excerpts import shortened
from domain.requests import Request
from domain.todos import Evidence
from pipelines.assistant import ranked_search
from pipelines.cards.view import aside, paragraph, plain
from pipelines.commands.replies import fit_blocks, todo_block
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import visibility_for

TODOS_SHOWN = 3
MESSAGES_SHOWN = 5
MAX_SEARCHED = 600  # characters


def search_card(tx: TeamTransaction, request: Request, why: str) -> Card:
    view, visibility, text = tx.view, visibility_for(tx, request), request.text[:MAX_SEARCHED]
    if not (words := ranked_search.keywords(text)):
        return Card((paragraph(view.say("not_understood")),))
    todos, messages = ranked_search.todos_about(visibility, text), ranked_search.messages_about(visibility, text)
    found = [todo_block(view, visibility, todo) for todo in todos[:TODOS_SHOWN]]
    found += [Block((view.dated_quotation(Evidence.of(event)),)) for event in messages[:MESSAGES_SHOWN]]
    outcome = view.say("searched_instead" if found else "searched_in_vain", words=shortened(", ".join(words), 80))
    opening = paragraph(view.say("sentence_gap").join([view.say(why), outcome]))
    return Card(tuple(fit_blocks(view, [opening, aside(plain(view.say("see_help")))], found, len(found))))
