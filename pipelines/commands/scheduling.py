"""The commands with which an approver runs the digest now, pauses it or resumes it."""

from datetime import UTC, datetime

from domain.cards import Card
from pipelines.cards.view import notice
from pipelines.commands.announcements import announce
from pipelines.commands.context import CommandContext
from pipelines.digest import schedule
from storage import pauses
from storage.pauses import LONGEST_PAUSE


def run_digest(context: CommandContext) -> list[Card]:
    tx, request = context.tx, context.request
    tx.require_approver(context.actor)
    schedule.queue_now(tx, request.key)
    return [] if context.visibility.sees_all else [notice(tx.say("digest_coming"))]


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
    return announce(context, "paused", "pause", name=name, day=tx.view.day(day), hour=hour)


def resume(context: CommandContext) -> list[Card]:
    tx = context.tx
    tx.require_approver(context.actor)
    if not pauses.is_paused(tx.session, tx.team.name, tx.now):
        raise tx.decline("not_paused")
    pauses.set_end(tx.session, tx.team.name, tx.now)
    key = "resumed_with_draft" if schedule.queue_due_slot(tx) else "resumed"
    return announce(context, key, "resume", name=tx.view.actor(context.actor))
