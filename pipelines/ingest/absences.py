"""Notes the absences that people report in a watched chat. Nothing is posted, and no approval is needed."""

from collections.abc import Sequence
from dataclasses import replace

from agent.perception.absences import read_absence
from domain.absences import LONGEST_ABSENCE
from domain.events import Event, Modality
from domain.work_calendar import zone_of
from pipelines.core.app import TeamTransaction
from storage import absences


def note_absences(tx: TeamTransaction, added: Sequence[Event], edited: Sequence[Event]) -> None:
    if tx.row.first_served is None:  # nobody is reminded of an export
        return
    for event in edited:
        if not event.part:
            absences.withdraw(tx.session, tx.team.name, event.chat, event.message)
    for event in (*added, *edited):
        if event.speaker and _is_own_words(event) and tx.now - event.time < LONGEST_ABSENCE:
            local = replace(tx.team, timezone=zone_of(tx.team, tx.roster.get(event.speaker)).key)
            report = read_absence(event.text, event.time, local, is_reply=event.reply_to is not None)
            if report and not report.is_too_long:
                absences.record(tx.session, tx.team.name, event.speaker, event, report)


def _is_own_words(event: Event) -> bool:
    return not event.forwarded and (not event.part or event.modality is Modality.VOICE)
