"""Less of the bot for a while: an owner's reminders, or the team's digest."""

from datetime import UTC, datetime, timedelta

from domain.cards import Card
from pipelines.cards.view import notice
from pipelines.commands.context import Asked
from pipelines.core import outbox
from pipelines.digest import schedule
from pipelines.reminders import snoozing
from storage import pauses

LONGEST_PAUSE = timedelta(days=90)  # and a guard against a date that was read as next year's


def snooze(asked: Asked) -> list[Card]:
    return [notice(snoozing.snooze(asked.desk, asked.actor, asked.command.due))]


def mute(asked: Asked) -> list[Card]:
    return [notice(snoozing.mute(asked.desk, asked.actor))]


def unmute(asked: Asked) -> list[Card]:
    return [notice(snoozing.unmute(asked.desk, asked.actor))]


def pause(asked: Asked) -> list[Card]:
    desk, day = asked.desk, asked.command.due
    _require_approver(asked)
    if day is None:
        raise desk.decline("usage_pause")
    if day <= desk.view.today:
        raise desk.decline("later_day")
    if day - desk.view.today > LONGEST_PAUSE:
        raise desk.decline("pause_too_long", day=desk.view.day(day), n=LONGEST_PAUSE.days)
    until = datetime.combine(day, desk.team.digest_time, desk.team.zone).astimezone(UTC)
    pauses.set_end(desk.session, desk.team.name, until)
    return _announced(asked, "paused", day=desk.view.day(day), hour=f"{desk.team.digest_time:%H:%M}")


def resume(asked: Asked) -> list[Card]:
    desk = asked.desk
    _require_approver(asked)
    if not pauses.is_paused(desk.session, desk.team.name, desk.now):
        raise desk.decline("not_paused")
    pauses.set_end(desk.session, desk.team.name, desk.now)
    return _announced(asked, "resumed_with_draft" if schedule.queue_due_slot(desk) else "resumed")


def _require_approver(asked: Asked) -> None:
    if not asked.desk.is_approver(asked.actor):
        raise asked.desk.decline("only_approvers")


def _announced(asked: Asked, act: str, **values: object) -> list[Card]:
    """The other approvers must not take a pause for a quiet week."""
    desk = asked.desk
    desk.audit(asked.actor, asked.command.verb.value)
    card = notice(desk.say(act, name=desk.view.actor(asked.actor), **values))
    if not asked.sight.sees_all:
        outbox.tell_approvers(desk, f"{act}:{asked.request.key}", card)
    return [card]
