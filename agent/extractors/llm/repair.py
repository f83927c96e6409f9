"""Explains a claim that failed its checks: to the model for a repair, and to a person if that did not help."""

from dataclasses import replace

from agent.extractors.llm.claims import Claim, RequestScope, Update
from agent.extractors.llm.quotations import as_written
from agent.language.terms import terms_of
from domain.changes import Finding
from domain.events import Modality

MAX_REPAIRS = 2
LIKELY_LINES = 3
_ADVICE = {
    "no_title": "It has no title.",
    "long_title": "The title is over {} characters long.",
    "no_evidence": "It cites no line that has words in it.",
    "unknown_message": "There is no line {}.",
    "false_quote": 'The quote "{}" is in none of its lines. Copy exact words, or cite the right line.',
    "unknown_todo": "{} is not listed. Give a listed id, or null for new work.",
    "unknown_owner": '"{}" is not under People. Give one of those names, or null.',
    "unsaid_deadline": '"{}" is in none of its lines. Copy the deadline exactly and give its line, or null.',
    "impossible_date": "The deadline comes to {}, which does not fit the message's date.",
    "already_closed": "{} is already closed. Fresh work is a new todo.",
}


def repair_advice(update: Update) -> str:
    return " ".join(_ADVICE.get(finding.code, finding.code).format(finding.value) for finding in update.findings)


def lines_to_reread(claim: Claim, scope: RequestScope) -> list[int]:
    """The lines to show with a repair, in order: those cited, those perhaps meant, and their neighbours."""
    wanted = terms_of(f"{claim.title} {claim.quote}")
    shared = {number: len(wanted & terms_of(line.text)) for number, line in scope.lines.items()}
    likely = sorted(filter(shared.get, shared), key=lambda number: -shared[number])[:LIKELY_LINES]
    central = [*claim.messages, claim.due_message or 0, *likely]
    around = (number + step for step in (1, -1, 2) for number in central)
    return [number for number in dict.fromkeys([*central, *around]) if number in scope.lines]


def marked_unrepaired(update: Update, scope: RequestScope, repairs: int) -> Update:
    """Marks a failed update for a person, with how often the model was asked again and the suspected cause."""
    unknown_names = [finding.value for finding in update.findings if finding.code == "unknown_owner"]
    if repairs == 0:
        cause = "unasked"
    elif any(as_written(name, line.text) for name in unknown_names for line in scope.lines.values()):
        cause = "outsider"
    elif any(cited.modality in (Modality.VOICE, Modality.IMAGE) for cited in update.evidence):
        cause = "garbled"
    else:
        cause = "invented"
    return replace(update, doubt=Finding(f"unrepaired_{cause}", str(repairs)))
