"""Decides whether a model's reply may be shown, given all that it was told and all that its tools returned."""

import re
from collections.abc import Sequence
from datetime import date

from agent.assistant import grounding
from agent.assistant.fact_check import FactCheck
from agent.assistant.question import AssistantQuestion
from agent.language.names import Names
from agent.language.script import normalised
from agent.language.terms import approx_word_count, terms_of
from domain.answers import ErrorCode, ToolData, ToolResult

MIN_SHARED_WORDS = 2  # with the thread, for a reply that is about it

_ACTS = "done|closed|cancell?ed|dropped|moved|assigned|added|created|sent|saved|noted|renamed|updated|marked|told"
_CLAIMS_ACT = re.compile(
    rf"^(?:(?:ok|sure|all)\W{{1,3}})?(?:{_ACTS})\b|\bi(?:'ve| have)?(?: just| now)? (?:{_ACTS})\b"
    r"|\bi(?:'ll| will) (?:remember|remind)"
    r"|已经?(?:[帮为]你|[把将])|已经?(?:关闭|取消|添加|发送|通知|记[住下]|改)|记住了"
)
_CLAIMS_STATE = re.compile(
    r"(?:\b(?:is|are|was|were|been)|'s|'re)(?: not|n't| all| still| already)? "
    r"(?:overdue|blocked|late|due|done|open|closed|finished|on track)\b|\b(?:we|they|team) (?:decided|agreed)\b"
    r"|\bno (?:\w+ )?(?:todos|tasks|blockers)\b|没有.{0,6}(?:待办|任务|逾期)|已经?(?:逾期|完成)|决定了"
)


def findings(text: str, question: AssistantQuestion, found: Sequence[ToolData]) -> list[str]:
    """Each invented ref, quotation, link, date, number or name in a text, worded for the model."""
    returned = [source for data in found for source in data.sources]
    sources = {source.ref: source for source in returned}
    shown = [question.text, question.asker, question.now, *question.earlier, *question.preferences]
    shown += [*(data.note for data in found), *(source.text for source in returned)]
    today = date.fromisoformat(question.now.split()[1])
    facts = FactCheck(list(dict.fromkeys(shown)), today, Names(question.people), len(returned))
    return list(grounding.findings(text, sources, "\n".join(shown))) or list(facts.findings(text))


def needs_look_up(text: str, question: AssistantQuestion, *, was_told: bool) -> bool:
    """Whether a reply that followed no tool call claims an act, or how the team's work stands.

    The second may be a false alarm, as in help on what "overdue" means, so a model that was told once is believed.
    """
    plain = normalised(text).strip()
    if plain.endswith("?"):
        return False
    may_be_guess = not (was_told or _is_about_earlier(text, question))
    return bool(_CLAIMS_ACT.search(plain) or (may_be_guess and _CLAIMS_STATE.search(plain)))


def is_guess(text: str, question: AssistantQuestion, results: Sequence[ToolResult]) -> bool:
    """Whether every look-up found nothing, and the reply does not rest on the thread or an attachment either."""
    return found_nothing(results) and not _is_about_earlier(text, question)


def found_nothing(results: Sequence[ToolResult]) -> bool:
    return {result.error_code for result in results} == {ErrorCode.NOT_FOUND}


def _is_about_earlier(text: str, question: AssistantQuestion) -> bool:
    if question.has_files:  # a reply in another language shares no word with them
        return True
    shared = (terms_of(text) & terms_of("\n".join(question.earlier))) - terms_of(question.text)
    return approx_word_count(shared) >= MIN_SHARED_WORDS
