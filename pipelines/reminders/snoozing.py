"""Snooze, mute and unmute. Each is a person's own choice, and returns what to tell them."""

from datetime import date

from pipelines.core.app import Desk
from pipelines.reminders.workday import Workday
from pipelines.todos import dispatch
from storage import deliveries, reminders


def snooze(desk: Desk, account: str, until: date | None = None, reminder: int | None = None) -> str:
    """Nothing before that day, by default their next working day. Then the reminder, or their last, comes again."""
    workday = Workday.of(desk, account)
    until = until or workday.hours.day_from(workday.today, 1)
    if until <= workday.today:
        raise desk.decline("later_day")
    if reminder := reminder or _last_reminder(desk, account):
        reminders.snooze(desk.session, reminder)
    _keep_quiet(desk, account, until, reminder)
    return desk.say("snoozed", day=desk.view.day(until))


def mute(desk: Desk, account: str, reminder: int | None = None) -> str:
    _keep_quiet(desk, account, reminders.MUTED, reminder)
    return desk.say("muted")


def unmute(desk: Desk, account: str, reminder: int | None = None) -> str:
    _keep_quiet(desk, account, date.min, reminder)
    return desk.say("unmuted")


def _keep_quiet(desk: Desk, account: str, until: date, pressed: int | None) -> None:
    reminders.keep_quiet(desk.session, desk.team.name, desk.roster.accounts_of(account), until)
    for number in {pressed, _last_reminder(desk, account)}:  # their Mute button becomes Unmute, and back
        if number and (reminder := deliveries.get(desk.session, number)):
            dispatch.redraw(desk, reminder)


def _last_reminder(desk: Desk, account: str) -> int | None:
    return reminders.last_delivery(desk.session, desk.team.name, desk.roster.accounts_of(account))
