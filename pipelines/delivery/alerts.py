"""Tells the approvers when a delivery failed, and asks them to look when it may or may not have arrived."""

from domain.actions import Action
from domain.deliveries import Delivery, DeliveryState, Purpose
from domain.events import platform_of
from domain.excerpts import shortened
from domain.platforms import Address
from domain.proposals import ProposalState
from pipelines.cards.view import notice
from pipelines.core import alert_posts, outbox
from pipelines.core.app import TeamTransaction
from pipelines.todos import proposing
from storage import deliveries, proposals


def report(tx: TeamTransaction, number: int) -> None:
    """After a delivery's state has changed, redraw its digest, and alert the approvers if they have to act."""
    delivery = deliveries.get(tx.session, number)
    if delivery is None or not _concerns_approvers(tx, delivery):
        return
    if delivery.purpose is Purpose.DISPATCH and (proposal := proposals.get(tx.session, delivery.proposal or 0)):
        proposing.redraw(tx, proposal)
    if delivery.state is DeliveryState.UNCERTAIN or failed_together(tx, delivery) == [delivery]:
        _alert(tx, delivery, _alert_key(delivery))


def repeat_lost_alerts(tx: TeamTransaction) -> None:
    """Send an alert again if it failed or may not have arrived itself, since the approvers may then know nothing."""
    for delivery in deliveries.in_state(tx.session, tx.team.name, *alert_posts.UNSETTLED):
        if _concerns_approvers(tx, delivery) and (key := alert_posts.repeat_key(tx, _alert_key(delivery))):
            _alert(tx, delivery, key)


def report_uneditable(tx: TeamTransaction, card: Delivery) -> None:
    """Offer a waiting proposal anew when its card can no longer be edited, and so has only stale buttons."""
    proposal = proposals.get(tx.session, card.proposal or 0) if card.purpose is Purpose.DIGEST else None
    if proposal and proposal.state is ProposalState.WAITING:
        proposing.post_show_button(tx, proposal, f"frozen:{card.id}", tx.say("card_frozen"))


def mark_arrived(tx: TeamTransaction, number: int, message: str) -> None:
    """Record the id of an unconfirmed message that has turned up, so that nobody looks for it and it can be edited."""
    delivery = deliveries.get(tx.session, number)
    if delivery and delivery.message is None and delivery.state in (DeliveryState.UNCERTAIN, DeliveryState.SENT):
        deliveries.set_columns(tx.session, delivery, state=DeliveryState.SENT, message=message)
        outbox.flush(tx, delivery.address.chat)
        if delivery.state is DeliveryState.UNCERTAIN:
            resolve(tx, delivery, tx.say("alert_sighted", chat=tx.view.chat(delivery.address.chat)))


def resolve(tx: TeamTransaction, delivery: Delivery, text: str) -> None:
    """Replace the alerts about a delivery with this text, which says how it ended."""
    alert_posts.settle(tx, _alert_key(delivery), text)
    report(tx, delivery.id)


def failed_together(tx: TeamTransaction, delivery: Delivery) -> list[Delivery]:
    """A failed delivery with the failed parts of the same dispatch to the same chat, which share one alert."""
    if delivery.state is not DeliveryState.FAILED:
        return []
    if delivery.purpose is not Purpose.DISPATCH:
        return [delivery]
    parts = deliveries.of_proposal(tx.session, delivery.proposal or 0, Purpose.DISPATCH)
    return [part for part in parts if part.state is DeliveryState.FAILED and part.address == delivery.address]


def _concerns_approvers(tx: TeamTransaction, delivery: Delivery) -> bool:
    if delivery.purpose is Purpose.NOTICE:
        return delivery.address.chat == tx.team.review
    return delivery.purpose in (Purpose.DISPATCH, Purpose.DIGEST, Purpose.FILE, Purpose.GROUP_NOTICE)


def _alert_key(delivery: Delivery) -> str:
    """The key of the alert about a delivery's latest attempt."""
    return f"alert:{delivery.id}:{delivery.attempts}"


def _alert(tx: TeamTransaction, delivery: Delivery, key: str) -> None:
    chat = delivery.address.chat
    wording = f"alert_file_{delivery.state}" if delivery.card.file else f"alert_{delivery.state}"
    text = tx.say(wording, chat=tx.view.chat(chat), error=shortened(delivery.error or "", 300))
    if delivery.state is DeliveryState.FAILED and chat == tx.team.review and not delivery.card.file:
        # The review chat itself refuses messages, so the approvers are told directly.
        for account in tx.team.approvers:
            if platform_of(account) == platform_of(chat):
                outbox.post(tx, f"{key}:{account}", Purpose.ALERT, Address(account), notice(text))
        return
    if delivery.state is DeliveryState.UNCERTAIN and (held := deliveries.assignments_of(tx.session, delivery.id)):
        text += "\n" + tx.say("alert_holds", todos=", ".join(assignment.todo for assignment in held))
    verbs = ("arrived", "resend") if delivery.state is DeliveryState.UNCERTAIN else ("resend",)
    buttons = (tx.view.button(Action(verb, delivery.id, delivery.attempts)) for verb in verbs)
    outbox.tell_approvers(tx, key, notice(text, *buttons), Purpose.ALERT)
