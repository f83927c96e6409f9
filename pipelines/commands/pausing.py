"""The commands that snooze or mute a person's reminders, and that pause or resume the team's digest."""

from datetime import UTC, datetime

from domain.cards import Card
from pipelines.cards.view import notice
from pipelines.commands.context import CommandContext
from pipelines.digest import schedule
from pipelines.reminders import snoozing
from storage import pauses
from storage.pauses import LONGEST_PAUSE


def snooze(context: CommandContext) -> list[Card]:
    return [notice(snoozing.snooze(context.tx, context.actor, context.command.due))]


def mute(context: CommandContext) -> list[Card]:
    return [notice(snoozing.mute(context.tx, context.actor))]


def unmute(context: CommandContext) -> list[Card]:
    return [notice(snoozing.unmute(context.tx, context.actor))]


def pause(context: CommandContext) -> list[Card]:
    tx, day = context.tx, context.command.due
    tx.require_approver(context.actor)
    if day is None:
        raise tx.decline("usage_pause")
    if day <= tx.view.today:
        raise tx.decline("later_day")
    if day - tx.view.today > LONGEST_PAUSE:
        raise tx.decline("pause_too_long", day=tx.view.day(day), n=LONGEST_PAUSE.days)
    until = datetime.combine(day, tx.team.digest_time, tx.team.zone).astimezone(UTC)
    pauses.set_end(tx.session, tx.team.name, until)
    # The other approvers must not take a pause for a quiet week.
    name, hour = tx.view.actor(context.actor), f"{tx.team.digest_time:%H:%M}"
    return context.announce("paused", "pause", name=name, day=tx.view.day(day), hour=hour)


def resume(context: CommandContext) -> list[Card]:
    tx = context.tx
    tx.require_approver(context.actor)
    if not pauses.is_paused(tx.session, tx.team.name, tx.now):
        raise tx.decline("not_paused")
    pauses.set_end(tx.session, tx.team.name, tx.now)
    key = "resumed_with_draft" if schedule.queue_due_slot(tx) else "resumed"
    return context.announce(key, "resume", name=tx.view.actor(context.actor))
