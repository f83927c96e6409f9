"""Answers a request for a change in ordinary words. A todo that is not named by its id is confirmed first."""

from collections.abc import Callable

from agent.language.title_match import gist
from domain.cards import Card
from domain.commands import Act, Command, Mood, Verb
from domain.deliveries import Purpose
from domain.errors import DeclinedError
from domain.excerpts import shortened
from domain.requests import Request
from pipelines.cards.view import notice
from pipelines.commands.act_offers import Offer, offer_card, offer_for
from pipelines.commands.act_resolution import ResolvedAct, resolve_act
from pipelines.commands.approval_requests import confirms_in_place
from pipelines.commands.in_view import todos_in_view, todos_replied_to
from pipelines.commands.route import run_parsed
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import visibility_for
from storage import events

Runner = Callable[[TeamTransaction, Request, Command], list[Card]]


class UnknownTodoError(DeclinedError):
    """No todo fits the words of an act."""


def handle_act(tx: TeamTransaction, request: Request, *, has_model: bool) -> list[Card] | None:
    """The replies to a request in chat. None when it asks for no act, or had better go to the model.

    Raises UnknownTodoError, so that the caller can offer something else.
    """
    if (resolved := understood_act(tx, request, has_model=has_model)) is None:
        return None
    try:
        with tx.session.begin_nested():
            outcome = run_or_offer(tx, request, resolved)
    except UnknownTodoError:
        raise
    except DeclinedError as refusal:
        return [notice(str(refusal))] if request.addressed else None
    if request.addressed and resolved.act.is_whole:  # a remark may hold news, which the digest has to read
        events.skip_in_digest(tx.session, tx.team.name, request.event)
    if not isinstance(outcome, Offer):
        return outcome
    key = outbox.reply_key(request)
    outbox.post(tx, key, Purpose.REPLY, request.thread, lambda delivery: offer_card(tx, request, outcome, delivery))
    return []


def understood_act(tx: TeamTransaction, request: Request, *, has_model: bool) -> ResolvedAct | None:
    in_view = todos_in_view(tx, request) if request.addressed else todos_replied_to(tx, request)
    if not (request.addressed or in_view):
        return None
    resolved = resolve_act(tx, request, visibility_for(tx, request), in_view)
    if resolved is None or (has_model and not resolved.is_sure):
        return None
    if len(resolved.act.command.todos) > 1 and not _is_typed_id(request, resolved.act):
        return None  # a card confirms one todo
    if request.addressed:
        return resolved
    # A mere reply may be meant for a colleague. It has to be a plain order about a todo on that card.
    act, meant = resolved.act, {todo.id for todo in resolved.named.todos} or set(resolved.act.command.todos)
    is_plain = act.mood is Mood.ORDER and resolved.is_sure and not act.is_polite
    is_for_colleague = any(tx.roster.id_of(each.account) != act.command.owner for each in request.event.mentions)
    return resolved if is_plain and not is_for_colleague and meant and meant <= {todo.id for todo in in_view} else None


def run_or_offer(
    tx: TeamTransaction, request: Request, resolved: ResolvedAct, run: Runner = run_parsed
) -> list[Card] | Offer:
    """Run the act and return its replies, or return what the asker has to confirm. Raises DeclinedError."""
    act, visibility = resolved.act, visibility_for(tx, request)
    if act.reference is None and not act.command.todos:  # a new todo, or a nudge for all of somebody's
        return run(tx, request, act.command)
    if act.reference and not resolved.named.todos:
        owner, words = act.reference.owner, shortened(gist(act.reference.words), 60)
        key = "act_no_match_of" if owner else "act_nobody" if act.command.verb is Verb.NUDGE else "act_no_match"
        text = tx.say(key, words=words, name=tx.view.owner(owner))
        raise UnknownTodoError("\n".join(filter(None, [text, visibility.scope_note()])))
    if len(act.command.todos) > 1:
        each = [resolved.command_for(tx, todo) for todo in visibility.named(act.command.todos)]
        return [card for command in (each if act.shift else [act.command]) for card in run(tx, request, command)]
    offer = offer_for(tx, request, resolved)
    command = offer.options[0].command
    # These end in an approver's own confirmation, which shows the todo, so that one press is enough.
    is_proposal = command.verb is Verb.NUDGE or (command.verb is Verb.ASSIGN and command.owner is not None)
    is_clear = len(offer.options) == 1 and not offer.is_guess
    if _is_typed_id(request, act) or (is_proposal and is_clear and confirms_in_place(tx, request)):
        return run(tx, request, command)
    return offer


def _is_typed_id(request: Request, act: Act) -> bool:
    """Whether it is as plain as "done T-12", which takes effect at once."""
    return request.addressed and act.reference is None and act.is_whole and act.mood is Mood.ORDER
