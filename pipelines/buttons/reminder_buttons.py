"""Snooze, Mute and Unmute, for the person whom a reminder is for."""

from collections.abc import Callable

from domain.deliveries import Purpose
from domain.platforms import Outcome
from pipelines.buttons.context import ButtonContext, ButtonGroup, pressed_delivery
from pipelines.core.app import TeamTransaction
from pipelines.reminders import snoozing
from storage import deliveries
from storage.deliveries import DeliveryRow


def _handle(tx: TeamTransaction, context: ButtonContext) -> Outcome:
    reminder = pressed_delivery(tx, context)
    if reminder.purpose is not Purpose.REMINDER:
        raise tx.decline("foreign_button")
    if not any(tx.roster.same(a.owner, context.actor) for a in deliveries.assignments_of(tx.session, reminder.id)):
        raise tx.decline("not_your_reminder")
    return Outcome(_ACTS[context.action.verb](tx, context.actor, reminder=reminder.id))


_ACTS: dict[str, Callable[..., str]] = {"snooze": snoozing.snooze, "mute": snoozing.mute, "unmute": snoozing.unmute}
BUTTONS = ButtonGroup(DeliveryRow, dict.fromkeys(_ACTS, _handle))
