"""Snooze, Mute and Unmute, for the person whom a reminder is for."""

from collections.abc import Callable

from domain.deliveries import Purpose
from domain.platforms import Outcome
from pipelines.buttons.context import Buttons, Pressed
from pipelines.core.app import Desk
from pipelines.delivery import alerts
from pipelines.reminders import snoozing
from storage import deliveries


def _for_its_owner(act: Callable[..., str]) -> Callable[[Desk, Pressed], Outcome]:
    def handle(desk: Desk, pressed: Pressed) -> Outcome:
        reminder = deliveries.get(desk.session, pressed.action.subject)
        here = reminder and desk.follow(reminder.address.chat) == desk.follow(pressed.press.chat)
        if reminder is None or not here or reminder.purpose is not Purpose.REMINDER:
            raise desk.decline("foreign_button")
        if not any(
            desk.roster.same(a.owner, pressed.actor) for a in deliveries.assignments_of(desk.session, reminder.id)
        ):
            raise desk.decline("not_your_reminder")
        if pressed.card:
            alerts.sighted(desk, reminder.id, pressed.card)
        return Outcome(act(desk, pressed.actor, reminder=reminder.id))

    return handle


_ACTS: dict[str, Callable[..., str]] = {"snooze": snoozing.snooze, "mute": snoozing.mute, "unmute": snoozing.unmute}
BUTTONS = Buttons(deliveries.team_of, {verb: _for_its_owner(act) for verb, act in _ACTS.items()})
