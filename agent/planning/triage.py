"""Tells from a request's wording alone whether it is worth a planner's call, so that a simple one costs none.

A wrong guess is cheap either way: the loop can take several steps too, and the planner may answer with one.
"""

import re
from dataclasses import dataclass
from functools import cache

from agent.language.data_files import load_toml
from agent.language.script import normalised

MIN_WINDOW = 8192  # tokens; less cannot hold the planner's instructions beside several steps' results
MAX_READ = 1000  # characters


@dataclass(frozen=True, slots=True)
class Triage:
    needs_plan: bool
    reason: str  # for the trace


def triage(request: str, window: int) -> Triage:
    if (dependency := _dependency_in(normalised(request[:MAX_READ]))) is None:
        return Triage(False, "no part of the request waits for another's result")
    if window < MIN_WINDOW:
        return Triage(False, f"{dependency}, but a plan needs a window of {MIN_WINDOW:,} tokens")
    return Triage(True, dependency)


def asks_for_answer(request: str) -> bool:
    """Whether some part of a request asks for an answer, and not only for a change."""
    return any(map(_cue("inquiry").match, _parts(normalised(request[:MAX_READ]))))


def _parts(text: str) -> list[str]:
    return list(map(_without_lead_in, _cue("boundary").split(text)))


def _dependency_in(text: str) -> str | None:
    if condition := _cue("condition").search(text):
        return f"“{condition[0]}” makes the work wait for a look-up"
    inquiries: list[str] = []
    for part in _parts(text):
        is_inquiry = _cue("inquiry").match(part)
        asks_further = is_inquiry and (_cue("reference").search(part) or len(inquiries) > 1)
        if inquiries and (asks_further or (not is_inquiry and _cue("order").match(part))):
            return f"“{part[:60]}” builds on “{inquiries[-1][:60]}”"
        if is_inquiry:
            inquiries.append(part)
    return None


def _without_lead_in(part: str) -> str:
    return re.sub(f"^(?:{_cue('lead_in').pattern})+", "", part).strip()


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile("|".join(load_toml(__package__, "triage")[name]))
