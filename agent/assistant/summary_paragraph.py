"""Asks the model for a recap's or a topic's paragraph, and checks each sentence against the items that it cites."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agent.assistant import grounding
from agent.assistant.history import MAX_REPLY, MAX_REQUEST, prompt
from agent.execution.timing import elapsed_ms
from agent.language.names import Names
from agent.language.script import has_han, in_script, normalised
from agent.language.terms import terms_of
from agent.model.language_names import LANGUAGE_NAMES
from agent.model.tokens import estimate, round_robin, within_budget
from domain.answers import Source
from domain.models import Allowance, Model, ModelError, Turn
from domain.progress import Stage
from domain.teams import Language
from domain.traces import Step, Usage

MAX_LENGTH = 500
MAX_CALLS = 4  # retries included
ATTEMPTS = 2

_CITATION = r"[\[【][^\[\]【】]{1,200}[\]】]"
_SENTENCE = re.compile(rf".+?(?:[。！？]|[.!?](?= |$)|$)(?: ?{_CITATION})*")
_SAYS_DONE = re.compile(
    r"\b(?:(?:is|are|was|were|been) done|finished|completed|shipped)\b|已经?(?:完成|上线|交付)|(?:完成|做完|搞定)了"
)
_NOT_YET = re.compile(r"\b(?:not|until|once|be|when)\b|n't\b|[未没]")


@dataclass(frozen=True, slots=True)
class Summary:
    text: str  # empty when the model gave nothing that passed the checks
    trace: Step


def summarise(
    model: Model,
    sections: Mapping[Stage | None, Sequence[Source]],
    names: Names,
    language: Language,
    kind: str = "recap",
) -> Summary:
    """Ask for a paragraph, and once more if it has faults. `kind` names the prompt. It never raises ModelError."""
    started, usage, allowance = time.monotonic(), Usage(), Allowance(MAX_CALLS)
    system = prompt(kind).format(language=LANGUAGE_NAMES[language], limit=MAX_LENGTH - 100)
    max_reply = min(MAX_REPLY, model.context // 5)
    sources = _fitting(sections, min(model.context, MAX_REQUEST) - estimate(system) - 3 * max_reply)
    done = {source.ref for source in sections[Stage.DONE]}
    turns = [Turn("system", system), Turn("user", "\n".join(map(_listed, sources.values())))]
    text, problems = "", ["There is nothing to sum up."]
    for _ in range(ATTEMPTS if sources else 0):
        try:
            reply = model.ask(turns, allowance, max_reply=max_reply)
        except ModelError as error:
            usage, problems = usage + error.usage, [str(error)]
            break
        usage, text = usage + reply.usage, in_script(" ".join(reply.text.replace("**", "").split()), language)
        problems = ["It was cut off."] if reply.cut_off else list(findings(text, sources, done, names, language))
        if not problems:
            break
        turns += [Turn("assistant", text[: 2 * MAX_LENGTH]), Turn("user", " ".join([*problems[:3], "Write it again."]))]
    facts = {"request": kind, **({"left out": " ".join(problems)[:300]} if problems else {})}
    return Summary("" if problems else text, Step("answer", elapsed_ms(started), usage, facts))


def findings(
    text: str, sources: Mapping[str, Source], done: set[str], names: Names, language: Language
) -> Iterator[str]:
    """Yields each problem, worded for the model. `done` has the refs of finished work."""
    if len(text) > MAX_LENGTH:
        yield f"That is over {MAX_LENGTH} characters."
        return
    yield from grounding.findings(text, sources, "")
    if language != "en" and not has_han(text):
        yield f"Write in {LANGUAGE_NAMES[language]}."
    for sentence in _SENTENCE.findall(text):
        if problem := _problem(sentence, grounding.cited_sources(sentence, sources), done, names):
            yield f'"{sentence.strip()[:80]}" {problem}'


def _problem(sentence: str, cited: Sequence[Source], done: set[str], names: Names) -> str | None:
    if not cited:
        return "cites no item."
    words, known = re.sub(rf"{_CITATION}|T-[0-9]+", " ", sentence), " ".join(source.text for source in cited)
    if terms_of(words).isdisjoint(terms_of(known)):
        return "is not about the items that it cites."
    if not _numbers(words) <= _numbers(known):
        return "has a number that its items do not have."
    if not _people(words, names) <= _people(known, names):
        return "names somebody whom its items do not name."
    plain = normalised(words)
    says_done = _SAYS_DONE.search(plain) and not (_NOT_YET.search(plain) or _SAYS_DONE.search(normalised(known)))
    return "calls open work finished." if says_done and done.isdisjoint(source.ref for source in cited) else None


def _numbers(text: str) -> set[str]:
    return set(re.findall("[0-9]+", normalised(text)))


def _people(text: str, names: Names) -> set[str]:
    return {match.person.id for match in names.find(text)}


def _fitting(sections: Mapping[Stage | None, Sequence[Source]], budget: int) -> dict[str, Source]:
    """The items that fit the window, taken from the sections in turn so that none is left out whole."""
    kept = set(within_budget(round_robin(sections.values()), lambda source: estimate(_listed(source)) + 1, budget))
    return {source.ref: source for section in sections.values() for source in section if source in kept}


def _listed(source: Source) -> str:
    return f"[{source.ref}] {source.text}"
