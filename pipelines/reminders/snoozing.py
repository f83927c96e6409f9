"""Snoozes, mutes and unmutes a person's own reminders. Each function returns the text to show them."""

from datetime import date

from pipelines.core.app import TeamTransaction
from pipelines.reminders.workday import Workday
from pipelines.todos import dispatch
from storage import deliveries, reminders


def snooze(tx: TeamTransaction, account: str, until: date | None = None, reminder: int | None = None) -> str:
    """Stop reminders until a day, by default the next working day. Then this reminder, or their last, is repeated."""
    workday = Workday.of(tx, account)
    until = until or workday.calendar.add_working_days(workday.today, 1)
    if until <= workday.today:
        raise tx.decline("later_day")
    if reminder := reminder or _last_reminder(tx, account):
        reminders.snooze(tx.session, reminder, tx.roster.accounts_of(account))
    _set_quiet_until(tx, account, until, reminder)
    return tx.say("snoozed", day=tx.view.day(until))


def mute(tx: TeamTransaction, account: str, reminder: int | None = None) -> str:
    _set_quiet_until(tx, account, reminders.MUTED, reminder)
    return tx.say("muted")


def unmute(tx: TeamTransaction, account: str, reminder: int | None = None) -> str:
    _set_quiet_until(tx, account, date.min, reminder)
    return tx.say("unmuted")


def _set_quiet_until(tx: TeamTransaction, account: str, until: date, pressed: int | None) -> None:
    reminders.set_quiet_until(tx.session, tx.team.name, tx.roster.accounts_of(account), until)
    for number in {pressed, _last_reminder(tx, account)}:  # their Mute button becomes Unmute, and back
        if number and (reminder := deliveries.get(tx.session, number)):
            dispatch.redraw(tx, reminder)


def _last_reminder(tx: TeamTransaction, account: str) -> int | None:
    return reminders.last_delivery(tx.session, tx.team.name, tx.roster.accounts_of(account))
