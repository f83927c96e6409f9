"""The buttons of a digest, and those with which an approver confirms their own request."""

from domain.actions import Action
from domain.cards import Form
from domain.corrections import CorrectionKind
from domain.deliveries import Delivery, DeliveryState, Purpose
from domain.platforms import Outcome
from domain.proposals import Proposal, ProposalState, projected
from domain.todos import parse_todo_id, todo_number
from pipelines.buttons.context import ButtonContext, ButtonGroup, require_review_chat, require_reviewer
from pipelines.cards.digest_picker import picker_page
from pipelines.cards.forms import merge_form, todo_form
from pipelines.core import outbox
from pipelines.core.app import TeamTransaction
from pipelines.delivery import alerts
from pipelines.digest import issue_choices, review
from pipelines.todos import proposing
from storage import deliveries, todos
from storage.proposals import ProposalRow


def _current_proposal(tx: TeamTransaction, context: ButtonContext) -> Proposal:
    require_reviewer(tx, context)
    proposal = review.require_current(tx, context.action.subject, context.action.revision)
    _confirm_arrival(tx, context)
    return proposal


def _confirm_arrival(tx: TeamTransaction, context: ButtonContext) -> None:
    """Record the id of a card whose posting was never confirmed: a press on it shows that it arrived."""
    if context.card is None or deliveries.by_message(tx.session, context.press.chat, context.card):
        return
    if unconfirmed := [card for card in _cards_here(tx, context) if card.message is None and card.attempts]:
        alerts.mark_arrived(tx, unconfirmed[-1].id, context.card)


def _cards_here(tx: TeamTransaction, context: ButtonContext) -> list[Delivery]:
    cards = deliveries.of_proposal(tx.session, context.action.subject, Purpose.DIGEST)
    return [card for card in cards if tx.resolve_chat(card.address.chat) == tx.resolve_chat(context.press.chat)]


def _pressed_card(tx: TeamTransaction, context: ButtonContext) -> Delivery:
    """The proposal's card that was pressed. It may be visible, and pressed, a moment before its id is recorded."""
    known = deliveries.by_message(tx.session, context.press.chat, context.press.message or "")
    for card in _cards_here(tx, context):
        if card == known or (known is None and card.state is DeliveryState.SENDING):
            return card
    raise tx.decline("foreign_button")


def approve(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    proposal = _current_proposal(tx, context)
    # After a database was replaced, an old card may bear the id and the revision of a draft that nobody has seen.
    _pressed_card(tx, context)
    review.approve(tx, proposal, context.actor)
    return Outcome(tx.say("you_approved"))


def reject(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    review.reject(tx, _current_proposal(tx, context), context.actor)
    return Outcome(tx.say("you_rejected"))


def confirm(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    """Approve what the card showed. The button may also say that its todos are to get issues, or none."""
    proposal = _awaiting_confirmation(tx, context)
    if context.action.value:
        proposal = issue_choices.choose_for_all(tx, proposal, _issue_choice(tx, context))
    review.approve(tx, proposal, context.actor)
    return Outcome()


def withdraw(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    review.reject(tx, _awaiting_confirmation(tx, context), context.actor)
    return Outcome()


def _awaiting_confirmation(tx: TeamTransaction, context: ButtonContext) -> Proposal:
    """The proposal on the pressed card, which may be in any chat. Any approver may decide what the card showed."""
    tx.require_approver(context.actor)
    _confirm_arrival(tx, context)
    if _pressed_card(tx, context).page != proposing.CONFIRMATION or context.action.revision != 1:
        raise tx.decline("foreign_button")
    return review.require_current(tx, context.action.subject, context.action.revision)


def drop(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    review.drop(tx, _current_proposal(tx, context), context.todo, context.actor)
    return Outcome()


def keep(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    review.keep(tx, _current_proposal(tx, context), context.todo, context.actor)
    return Outcome()


def choose_issue(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    issue_choices.choose(tx, _current_proposal(tx, context), context.todo, _issue_choice(tx, context), context.actor)
    return Outcome()


def _issue_choice(tx: TeamTransaction, context: ButtonContext) -> CorrectionKind:
    if context.action.value not in (CorrectionKind.SEND, CorrectionKind.KEEP_OUT, CorrectionKind.UNLINK):
        raise tx.decline("foreign_button")
    return CorrectionKind(context.action.value)


def take(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    _, todo = review.take(tx, _current_proposal(tx, context), context.action.value, context.actor)
    return Outcome(tx.say("taken_in", label=context.action.value, todo=todo))


def edit(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    proposal = _current_proposal(tx, context)
    if context.values is None:
        return Outcome(form=_edit_form(tx, proposal, context.todo))
    edited = review.edit(tx, proposal, context.todo, context.values, context.actor)
    return _saved(tx, context, "draft_changed", edited, context.todo)


def pick(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    """Turn the card into a choice of owners and dates for one change. A choice is an edit, which turns it back."""
    proposal = _current_proposal(tx, context)
    if context.values is not None:
        review.edit(tx, proposal, context.todo, context.values, context.actor)
        return Outcome()
    card, change = _pressed_card(tx, context), review.change_to(tx, proposal, context.todo)
    owners = [*(cited.speaker for cited in change.evidence), *_likely_owners(proposal)]
    outbox.redraw(tx, card, picker_page(tx.view, proposal, change, owners, card.page), card.page)
    return Outcome()


def add(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    proposal = _current_proposal(tx, context)
    if context.values is None:
        return Outcome(form=todo_form(tx.view, context.action, None, _likely_owners(proposal)))
    longer = review.add(tx, proposal, context.values, context.actor)
    return _saved(tx, context, "draft_added", longer, longer.changes[-1].id)


def _saved(tx: TeamTransaction, context: ButtonContext, key: str, proposal: Proposal, todo: str) -> Outcome:
    """Confirm an edit. Without modals one field is set at a time, so the others are offered next."""
    return Outcome(tx.say(key, todo=todo), None if context.press.opens_forms else _edit_form(tx, proposal, todo))


def _edit_form(tx: TeamTransaction, proposal: Proposal, todo: str) -> Form:
    action = Action("edit", proposal.id, proposal.revision, todo_number(todo))
    return todo_form(tx.view, action, review.change_to(tx, proposal, todo).after, _likely_owners(proposal))


def merge(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    proposal = _current_proposal(tx, context)
    if context.values is None:
        others = projected(todos.still_open(tx.session, tx.team.name), proposal.kept)
        twin = others.pop(context.todo, None)
        if twin is None or not others:
            raise tx.decline("cannot_merge")
        return Outcome(form=merge_form(tx.view, context.action, twin, others.values()))
    if (into := parse_todo_id(context.values.get("into", ""))) is None:
        raise tx.decline("merge_needs_id")
    review.merge(tx, proposal, context.todo, into, context.actor)
    return Outcome(tx.say("draft_changed", todo=into))


def restore(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    require_reviewer(tx, context)
    review.restore(tx, review.require_proposal(tx, context.action.subject), context.actor)
    return Outcome(tx.say("restored"))


def turn_page(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    """Show another page. Anyone in the review chat may, from any revision, since it changes nothing."""
    require_review_chat(tx, context)
    proposal = review.require_proposal(tx, context.action.subject)
    _confirm_arrival(tx, context)
    card, page = _pressed_card(tx, context), context.action.value
    proposing.show_page(tx, proposal, card, int(page) if page.isdecimal() and len(page) < 6 else 0)
    return Outcome(tx.say("merged_into_newer") if proposal.state is ProposalState.MERGED else "")


def bring_up(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    """From an approver's home page, post a pointer to a proposal in the review chat, where it is decided."""
    tx.require_approver(context.actor)
    proposal = review.require_proposal(tx, context.action.subject)
    if proposal.state is not ProposalState.WAITING:
        raise tx.decline("already_settled")
    text = tx.say("brought_up", name=tx.view.actor(context.actor))
    proposing.post_show_button(tx, proposal, f"brought_up:{proposal.id}:{tx.now:%Y%m%d%H%M}", text)
    return Outcome(tx.say("brought_up_there", chat=tx.view.chat(tx.team.review or "")))


def _likely_owners(proposal: Proposal) -> list[str | None]:
    speakers = [cited.speaker for change in proposal.changes for cited in change.evidence]
    return [*(change.after.owner for change in proposal.changes), *speakers]


BUTTONS = ButtonGroup(
    ProposalRow,
    {
        "approve": approve,
        "reject": reject,
        "confirm": confirm,
        "withdraw": withdraw,
        "drop": drop,
        "keep": keep,
        "take": take,
        "issue": choose_issue,
        "edit": edit,
        "pick": pick,
        "add": add,
        "merge": merge,
        "restore": restore,
        "page": turn_page,
        "bring_up": bring_up,
    },
)
