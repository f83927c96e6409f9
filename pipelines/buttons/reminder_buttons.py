"""Snooze, Mute and Unmute, for the person whom a reminder is for."""

from collections.abc import Callable

from domain.deliveries import Purpose
from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup
from pipelines.core.app import TeamTransaction
from pipelines.delivery import alerts
from pipelines.reminders import snoozing
from storage import deliveries


def _for_its_owner(act: Callable[..., str]) -> Callable[[TeamTransaction, ButtonContext], Outcome]:
    def handle(tx: TeamTransaction, context: ButtonContext) -> Outcome:
        reminder = deliveries.get(tx.session, context.action.subject)
        here = reminder and tx.resolve_chat(reminder.address.chat) == tx.resolve_chat(context.press.chat)
        if reminder is None or not here or reminder.purpose is not Purpose.REMINDER:
            raise tx.decline("foreign_button")
        if not any(tx.roster.same(a.owner, context.actor) for a in deliveries.assignments_of(tx.session, reminder.id)):
            raise tx.decline("not_your_reminder")
        if context.card:
            alerts.mark_arrived(tx, reminder.id, context.card)
        return Outcome(act(tx, context.actor, reminder=reminder.id))

    return handle


_ACTS: dict[str, Callable[..., str]] = {"snooze": snoozing.snooze, "mute": snoozing.mute, "unmute": snoozing.unmute}
BUTTONS = ButtonGroup(deliveries.team_of, {verb: _for_its_owner(act) for verb, act in _ACTS.items()})
