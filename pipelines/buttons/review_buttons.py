"""The buttons of a digest."""

import re

from domain.actions import Action
from domain.cards import Form
from domain.deliveries import Delivery, DeliveryState, Purpose
from domain.platforms import Outcome
from domain.proposals import Proposal, ProposalState, projected
from domain.todos import todo_id, todo_number
from pipelines.buttons.context import Buttons, Pressed, require_review_chat, require_reviewer
from pipelines.cards.forms import merge_form, todo_form
from pipelines.core.app import Desk
from pipelines.delivery import alerts
from pipelines.digest import review
from pipelines.todos import proposing
from storage import deliveries, proposals, todos

TYPED_ID = re.compile(r"(?:T-?)?([0-9]{1,9})", re.IGNORECASE)


def _seen(desk: Desk, pressed: Pressed) -> Proposal:
    require_reviewer(desk, pressed)
    proposal = review.as_seen(desk, pressed.action.subject, pressed.action.revision)
    _adopt_card(desk, pressed)
    return proposal


def _any_revision(desk: Desk, pressed: Pressed) -> Proposal:
    proposal = proposals.get(desk.session, pressed.action.subject)
    if proposal is None or proposal.team != desk.team.name:
        raise desk.decline("foreign_button")
    return proposal


def _adopt_card(desk: Desk, pressed: Pressed) -> None:
    """A press on a card whose posting was never confirmed shows that it arrived, and gives its id."""
    if pressed.card and not deliveries.by_message(desk.session, pressed.press.chat, pressed.card):
        cards = deliveries.of_proposal(desk.session, pressed.action.subject, Purpose.DIGEST)
        if unconfirmed := [card for card in cards if card.message is None and card.attempts]:
            alerts.sighted(desk, unconfirmed[-1].id, pressed.card)


def _pressed_card(desk: Desk, pressed: Pressed, proposal: Proposal) -> Delivery:
    """A card shows, and so can be pressed, a moment before its id is recorded."""
    known = deliveries.by_message(desk.session, pressed.press.chat, pressed.press.message or "")
    for card in deliveries.of_proposal(desk.session, proposal.id, Purpose.DIGEST):
        if card == known or (known is None and card.state is DeliveryState.SENDING):
            return card
    raise desk.decline("foreign_button")


def approve(desk: Desk, pressed: Pressed) -> Outcome:
    proposal = _seen(desk, pressed)
    # After a database was replaced, an old card may bear the id and the revision of a draft that nobody has seen.
    _pressed_card(desk, pressed, proposal)
    review.approve(desk, proposal, pressed.actor)
    return Outcome(desk.say("you_approved"))


def reject(desk: Desk, pressed: Pressed) -> Outcome:
    review.reject(desk, _seen(desk, pressed), pressed.actor)
    return Outcome(desk.say("you_rejected"))


def drop(desk: Desk, pressed: Pressed) -> Outcome:
    review.drop(desk, _seen(desk, pressed), pressed.todo, pressed.actor)
    return Outcome()


def keep(desk: Desk, pressed: Pressed) -> Outcome:
    review.keep(desk, _seen(desk, pressed), pressed.todo, pressed.actor)
    return Outcome()


def edit(desk: Desk, pressed: Pressed) -> Outcome:
    proposal = _seen(desk, pressed)
    if pressed.values is None:
        return Outcome(form=_edit_form(desk, proposal, pressed.todo))
    edited = review.edit(desk, proposal, pressed.todo, pressed.values, pressed.actor)
    return _saved(desk, pressed, "draft_changed", edited, pressed.todo)


def add(desk: Desk, pressed: Pressed) -> Outcome:
    proposal = _seen(desk, pressed)
    if pressed.values is None:
        return Outcome(form=todo_form(desk.view, pressed.action, None, _likely_owners(proposal)))
    longer = review.add(desk, proposal, pressed.values, pressed.actor)
    return _saved(desk, pressed, "draft_added", longer, longer.changes[-1].id)


def _saved(desk: Desk, pressed: Pressed, key: str, proposal: Proposal, todo: str) -> Outcome:
    """Without modals one field is set at a time, so the others are offered next."""
    return Outcome(desk.say(key, todo=todo), None if pressed.press.opens_forms else _edit_form(desk, proposal, todo))


def _edit_form(desk: Desk, proposal: Proposal, todo: str) -> Form:
    action = Action("edit", proposal.id, proposal.revision, todo_number(todo))
    return todo_form(desk.view, action, review.change_to(desk, proposal, todo).after, _likely_owners(proposal))


def merge(desk: Desk, pressed: Pressed) -> Outcome:
    proposal = _seen(desk, pressed)
    if pressed.values is None:
        others = projected(todos.still_open(desk.session, desk.team.name), proposal.kept)
        twin = others.pop(pressed.todo, None)
        if twin is None or not others:
            raise desk.decline("cannot_merge")
        return Outcome(form=merge_form(desk.view, pressed.action, twin, others.values()))
    number = TYPED_ID.fullmatch(pressed.values.get("into", "").strip())
    if number is None:
        raise desk.decline("merge_needs_id")
    into = todo_id(int(number[1]))
    review.merge(desk, proposal, pressed.todo, into, pressed.actor)
    return Outcome(desk.say("draft_changed", todo=into))


def restore(desk: Desk, pressed: Pressed) -> Outcome:
    require_reviewer(desk, pressed)
    review.restore(desk, _any_revision(desk, pressed), pressed.actor)
    return Outcome(desk.say("restored"))


def turn_page(desk: Desk, pressed: Pressed) -> Outcome:
    """Anyone in the review chat may read on, from any revision: it changes nothing."""
    require_review_chat(desk, pressed)
    proposal = _any_revision(desk, pressed)
    _adopt_card(desk, pressed)
    card, page = _pressed_card(desk, pressed, proposal), pressed.action.value
    proposing.show_page(desk, proposal, card, int(page) if page.isdecimal() and len(page) < 6 else 0)
    return Outcome(desk.say("merged_into_newer") if proposal.state is ProposalState.MERGED else "")


def bring_up(desk: Desk, pressed: Pressed) -> Outcome:
    """From an approver's home page. The draft is still read and decided in the review chat."""
    if not desk.is_approver(pressed.actor):
        raise desk.decline("only_approvers")
    proposal = _any_revision(desk, pressed)
    if proposal.state is not ProposalState.WAITING:
        raise desk.decline("already_settled")
    text = desk.say("brought_up", name=desk.view.actor(pressed.actor))
    proposing.point_to(desk, proposal, f"brought_up:{proposal.id}:{desk.now:%Y%m%d%H%M}", text)
    return Outcome(desk.say("brought_up_there", chat=desk.view.chat(desk.team.review or "")))


def _likely_owners(proposal: Proposal) -> list[str | None]:
    speakers = [cited.speaker for change in proposal.changes for cited in change.evidence]
    return [*(change.after.owner for change in proposal.changes), *speakers]


BUTTONS = Buttons(
    proposals.team_of,
    {
        "approve": approve,
        "reject": reject,
        "drop": drop,
        "keep": keep,
        "edit": edit,
        "add": add,
        "merge": merge,
        "restore": restore,
        "page": turn_page,
        "bring_up": bring_up,
    },
)
