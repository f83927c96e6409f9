"""Less of the bot for a while: an owner's reminders, or the team's digest."""

from datetime import UTC, datetime, timedelta

from domain.cards import Card
from pipelines.cards.view import notice
from pipelines.commands.context import CommandContext
from pipelines.core import outbox
from pipelines.digest import schedule
from pipelines.reminders import snoozing
from storage import pauses

LONGEST_PAUSE = timedelta(days=90)  # and a guard against a date that was read as next year's


def snooze(context: CommandContext) -> list[Card]:
    return [notice(snoozing.snooze(context.tx, context.actor, context.command.due))]


def mute(context: CommandContext) -> list[Card]:
    return [notice(snoozing.mute(context.tx, context.actor))]


def unmute(context: CommandContext) -> list[Card]:
    return [notice(snoozing.unmute(context.tx, context.actor))]


def pause(context: CommandContext) -> list[Card]:
    tx, day = context.tx, context.command.due
    _require_approver(context)
    if day is None:
        raise tx.decline("usage_pause")
    if day <= tx.view.today:
        raise tx.decline("later_day")
    if day - tx.view.today > LONGEST_PAUSE:
        raise tx.decline("pause_too_long", day=tx.view.day(day), n=LONGEST_PAUSE.days)
    until = datetime.combine(day, tx.team.digest_time, tx.team.zone).astimezone(UTC)
    pauses.set_end(tx.session, tx.team.name, until)
    return _announced(context, "paused", day=tx.view.day(day), hour=f"{tx.team.digest_time:%H:%M}")


def resume(context: CommandContext) -> list[Card]:
    tx = context.tx
    _require_approver(context)
    if not pauses.is_paused(tx.session, tx.team.name, tx.now):
        raise tx.decline("not_paused")
    pauses.set_end(tx.session, tx.team.name, tx.now)
    return _announced(context, "resumed_with_draft" if schedule.queue_due_slot(tx) else "resumed")


def _require_approver(context: CommandContext) -> None:
    if not context.tx.is_approver(context.actor):
        raise context.tx.decline("only_approvers")


def _announced(context: CommandContext, act: str, **values: object) -> list[Card]:
    """The other approvers must not take a pause for a quiet week."""
    tx = context.tx
    tx.audit(context.actor, context.command.verb.value)
    card = notice(tx.say(act, name=tx.view.actor(context.actor), **values))
    if not context.visibility.sees_all:
        outbox.tell_approvers(tx, f"{act}:{context.request.key}", card)
    return [card]
