"""The commands with which people say when they are away, and whether and where they want their reminders."""

from dataclasses import replace

from domain.absences import LONGEST_ABSENCE
from domain.cards import Card
from domain.commands import Verb
from domain.platform_traits import traits_of
from pipelines.cards.view import notice
from pipelines.commands.context import CommandContext
from pipelines.reminders import snoozing
from pipelines.reminders.workday import Workday
from storage import absences, reminders


def away(context: CommandContext) -> list[Card]:
    """Record an absence or its end. The reply gives only what this message said, since others may be listening."""
    tx, report = context.tx, context.command.absence
    if report is None:
        raise tx.decline("usage_away")
    if report.is_too_long:
        raise tx.decline("absence_too_long", n=LONGEST_ABSENCE.days)
    absences.record(tx.session, tx.team.name, context.actor, context.request.event, report)
    if not report.absences:
        return [notice(tx.say(f"absence_{report.presence}"))]
    calendar = replace(Workday.of(tx, context.actor).calendar, absences=report.absences)
    back = tx.view.day(calendar.add_working_days(max(report.absences).last, 1))
    days = tx.say("list_gap").join(tx.view.day_range(absence.first, absence.last) for absence in report.absences)
    return [notice(tx.say("absence_noted", days=days, back=back))]


def choose_reminder_chat(context: CommandContext) -> list[Card]:
    tx, direct = context.tx, context.command.verb is Verb.REMIND_DIRECTLY
    reminders.set_choice(tx.session, tx.team.name, tx.roster.accounts_of(context.actor), context.actor, direct=direct)
    lines = [tx.say("reminded_directly" if direct else "reminded_in_group")]
    if direct and not context.request.chat.direct and not traits_of(context.actor).bot_opens_direct_chats:
        lines.append(tx.say("open_direct_chat"))
    return [notice("\n".join(lines))]


def snooze(context: CommandContext) -> list[Card]:
    return [notice(snoozing.snooze(context.tx, context.actor, context.command.due))]


def mute(context: CommandContext) -> list[Card]:
    return [notice(snoozing.mute(context.tx, context.actor))]


def unmute(context: CommandContext) -> list[Card]:
    return [notice(snoozing.unmute(context.tx, context.actor))]
