"""Answers a request without a model: as the question that it was read as, or else with matches and offers."""

from collections.abc import Sequence
from dataclasses import replace

from agent.language.search_words import Query
from domain.cards import Block, Card
from domain.errors import DeclinedError
from domain.questions import ABOUT_TODOS, Intent, Question
from domain.requests import Request
from domain.todos import Evidence, Todo
from pipelines.assistant import chat_answers, offers, ranked_search
from pipelines.assistant.reply_message import shown
from pipelines.assistant.todo_answers import answer_without_subject, todos_answer
from pipelines.cards.memories import memory_block
from pipelines.cards.view import aside, notice, paragraph, plain
from pipelines.commands.asking import question_in
from pipelines.commands.replies import fit_blocks, todo_block
from pipelines.commands.route import run_command
from pipelines.core import team_memory
from pipelines.core.app import TERMINAL, TeamTransaction
from pipelines.todos.visibility import Visibility, visibility_for
from storage import events

TODOS_SHOWN = 3
MEMORIES_SHOWN = 2
MESSAGES_SHOWN = 5
MAX_SEARCHED = 600  # characters

_COMMANDS = {Intent.OVERVIEW: "team", Intent.RECAP: "recap", Intent.HELP: "help"}
_ANSWERS = {
    **dict.fromkeys(ABOUT_TODOS, todos_answer),
    Intent.SAID: chat_answers.said_answer,
    Intent.DECIDED: chat_answers.decided_answer,
    Intent.NEWS: chat_answers.news_answer,
    Intent.AWAY: chat_answers.away_answer,
}


def answer_without_model(tx: TeamTransaction, request: Request, why: str) -> list[Card]:
    """The replies to any request. `why` is the message that says why no model is asked."""
    visibility = visibility_for(tx, request)
    question = question_in(tx, visibility, request)
    if question.intent in _COMMANDS and not shown(tx, request):  # these post a reply of their own
        _keep_out_of_digest(tx, request)
        return run_command(tx, replace(request, text=_COMMANDS[question.intent], addressed=True)) or []
    card = _understood(tx, visibility, request, question)
    names_no_todo = card is None and question.intent in ABOUT_TODOS
    if names_no_todo and question.stands_alone and not _is_in_chat(visibility, question):
        card = with_offers(tx, request, answer_without_subject(tx, visibility, question))
    if card is None:
        return [_not_understood(tx, visibility, request, question, why)]
    noted = Card((*card.blocks, aside(plain(tx.say(why)))))
    return [noted if why == "no_tokens_left" and not question.is_sure and noted.fits else card]


def sure_answer(tx: TeamTransaction, request: Request) -> Card | None:
    """The answer to a question that a model could answer no better: a list, read with no word left over."""
    visibility = visibility_for(tx, request)
    question = question_in(tx, visibility, request)
    is_list = question.intent in (Intent.TODOS, Intent.WHO) and question.stands_alone and not question.todos
    return _understood(tx, visibility, request, question) if is_list and question.is_sure else None


def answer_question(tx: TeamTransaction, visibility: Visibility, question: Question) -> Card | None:
    """None when the question is of no kind that has an answer, or its subject names no todo."""
    answer = _ANSWERS.get(question.intent)
    return answer(tx, visibility, question) if answer else None


def with_offers(tx: TeamTransaction, request: Request, card: Card) -> Card:
    """A reply that may have missed the point, followed by the nearest things that can be shown."""
    visibility = visibility_for(tx, request)
    question = question_in(tx, visibility, request)
    todos = ranked_search.todos_about(visibility, question.subject)
    offered = Card((*card.blocks, _offers(tx, request, question, todos)))
    return offered if offered.fits else card


def _offers(tx: TeamTransaction, request: Request, question: Question, todos: Sequence[Todo]) -> Block:
    has_me = request.sender not in (None, TERMINAL)
    nearest = offers.nearest_offers(tx.view, question, next(iter(todos), None), has_me=has_me)
    return offers.offers_block(tx.view, nearest, typed=request.sender == TERMINAL)


def _understood(tx: TeamTransaction, visibility: Visibility, request: Request, question: Question) -> Card | None:
    try:
        card = answer_question(tx, visibility, question)
    except DeclinedError as refusal:  # an id that does not exist, or may not be seen
        return notice(str(refusal))
    if card and question.about_asker and request.sender in (None, TERMINAL):
        return notice(tx.say("typed_no_me" if request.sender else "anonymous"))
    if card and question.is_sure:
        _keep_out_of_digest(tx, request)
    return card


def _keep_out_of_digest(tx: TeamTransaction, request: Request) -> None:
    if request.addressed:
        events.skip_in_digest(tx.session, tx.team.name, request.event)


def _is_in_chat(visibility: Visibility, question: Question) -> bool:
    """Whether a subject that no todo has was talked of. Those messages then answer better than a list."""
    return bool(visibility.messages_matching(Query.of(question.subject)).events)


def _not_understood(
    tx: TeamTransaction, visibility: Visibility, request: Request, question: Question, why: str
) -> Card:
    view, say = tx.view, tx.say
    words = question.subject or (request.text[:MAX_SEARCHED] if question.intent is Intent.UNKNOWN else "")
    todos = ranked_search.todos_about(visibility, words)[:TODOS_SHOWN]
    recalled = list(filter(visibility.may_show, team_memory.recall(tx, words, 4 * MEMORIES_SHOWN))) if words else []
    messages = ranked_search.messages_about(visibility, words)[:MESSAGES_SHOWN]
    found = [todo_block(view, visibility, todo) for todo in todos]
    found += [memory_block(view, memory) for memory in recalled[:MEMORIES_SHOWN]]
    found += [Block((view.dated_quotation(Evidence.of(event)),)) for event in messages]
    opening = "unsure_order" if question.intent is Intent.ORDER else "unsure_found" if found else "unsure_nothing"
    closing = [
        aside(plain(say("sentence_gap").join([say(why), say("see_help")]))),
        _offers(tx, request, question, todos),
    ]
    return Card(tuple(fit_blocks(view, [paragraph(say(opening))], found, len(found), after=closing)))
