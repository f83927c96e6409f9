"""Lays out an approver's own request, for them to confirm in the chat where they made it.

That may be any chat. So the card quotes nothing, names no other private chat, and shows only the first revision,
which holds what was asked for there.
"""

from collections.abc import Iterator, Sequence

from domain.actions import Action
from domain.cards import Block, Button, Card, Line
from domain.changes import Change
from domain.corrections import CorrectionKind
from domain.deliveries import Delivery, DeliveryState
from domain.proposals import Proposal, ProposalState
from pipelines.cards.details import detail_facts, detail_lines
from pipelines.cards.issues import issue_fact, tracker_of, what_is_sent
from pipelines.cards.owners import owner_change
from pipelines.cards.private_chats import exposure
from pipelines.cards.view import View, dotted, paragraph, plain, todo_title

ROOM_FOR_OUTCOME = paragraph(" " * 400)


def fits_one_card(view: View, proposal: Proposal, here: str) -> bool:
    return Card((*confirmation_card(view, proposal, here).blocks, ROOM_FOR_OUTCOME)).fits


def confirmation_card(view: View, proposal: Proposal, here: str, dispatches: Sequence[Delivery] = ()) -> Card:
    is_as_asked = proposal.revision == 1
    items = [_item(view, proposal, change, here) for change in proposal.changes if is_as_asked]
    if proposal.state is not ProposalState.WAITING or not is_as_asked:
        return Card((paragraph(_outcome(view, proposal, dispatches)), *items))
    confirm, cancel = (view.button(Action(verb, proposal.id, proposal.revision)) for verb in ("confirm", "withdraw"))
    buttons = (confirm, *_other_issue_choice(view, proposal), cancel)
    sent = view.say("sentence_gap").join(what_is_sent(view, proposal))
    return Card((paragraph(_question(view, proposal)), *items, Block((plain(sent),) if sent else (), buttons)))


def _question(view: View, proposal: Proposal) -> str:
    if any(change.altered for change in proposal.changes):
        return view.say("confirm_sending" if proposal.routes else "confirm_listing")
    if proposal.new_issues and (tracker := tracker_of(view, proposal)):
        return view.say("confirm_issue", tracker=tracker.title)
    return view.say("confirm_nudge" if proposal.routes else "confirm_listing")


def _other_issue_choice(view: View, proposal: Proposal) -> Iterator[Button]:
    """A second way to confirm new todos, so that it takes one press with an issue or without."""
    new = [change.after for change in proposal.changes if change.before is None]
    if new and tracker_of(view, proposal):
        has_issue = proposal.new_issues or any(todo.issue for todo in new)
        choice = CorrectionKind.KEEP_OUT if has_issue else CorrectionKind.SEND
        action = Action("confirm", proposal.id, proposal.revision, value=choice)
        yield Button(view.say(f"button_confirm_{choice}"), action)


def _item(view: View, proposal: Proposal, change: Change, here: str) -> Block:
    todo, waits = change.after, proposal.state is ProposalState.WAITING
    facts = dotted(
        [
            owner_change(view, change),
            view.deadline(todo),
            *detail_facts(view, todo),
            issue_fact(view, proposal, change, always=True),
        ]
    )
    return Block(
        (
            todo_title(todo),
            plain(facts),
            *detail_lines(view, todo, issue_state=waits),
            *(_where(view, proposal, change, here) if waits else ()),
        )
    )


def _where(view: View, proposal: Proposal, change: Change, here: str) -> Iterator[Line]:
    if routes := proposal.chats_of(change.id):
        names = dict.fromkeys(_chat_name(view, route, here) for route in routes)
        yield plain(view.say("goes_to", chat=view.say("list_gap").join(names)))
    if exposure(view, change.after, routes):
        yield plain(f"⚠ {view.say('private_title')}")


def _chat_name(view: View, chat: str, here: str) -> str:
    if chat == here:
        return view.say("the_chat_here")
    known = view.chats.get(chat)
    is_open = known is not None and not (known.private or known.direct)
    is_for_approvers = here == view.team.review or view.roster.get(here) is not None  # or the approver's own messages
    return view.chat(chat) if is_open or is_for_approvers else view.say("owners_group")


def _outcome(view: View, proposal: Proposal, dispatches: Sequence[Delivery]) -> str:
    name = view.actor(proposal.last_actor)
    if proposal.state is ProposalState.REJECTED:
        return view.say("withdrawn_by", name=name)
    if proposal.state in (ProposalState.WAITING, ProposalState.MERGED):
        return view.say("decided_in_review")
    parts = [view.say("confirmed_by", name=name)]
    if proposal.held:
        parts.append(view.say("confirmed_too_late", todos=view.say("list_gap").join(h.todo for h in proposal.held)))
    if any(each.state in (DeliveryState.FAILED, DeliveryState.UNCERTAIN) for each in dispatches):
        parts.append(view.say("confirmed_undelivered"))
    return view.say("sentence_gap").join(parts)
