"""The weekly run's fixed plan: extract, drop what is known or was rejected, apply memory, and check the rest."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from agent.execution.calling import elapsed_ms
from agent.memory.rules import applied
from agent.reflection.edits import without_old_news
from agent.reflection.twins import without_rejected, without_twins
from agent.reflection.validators import Validator
from domain.extraction import Caveat, Extraction, Extractor, Week
from domain.todos import Change
from domain.traces import Step

MAX_TRACED = 300  # changes; the doubtful and the invalid come first


def read_week(week: Week, extractor: Extractor, rejected: Sequence[Change] = ()) -> Extraction:
    if not week.events:
        return Extraction()
    started = time.monotonic()
    extraction = extractor.extract(week)
    extract_ms, check_started = elapsed_ms(started), time.monotonic()
    allowed = without_rejected(extraction.changes, rejected)
    news = without_old_news(without_twins(allowed, week.todos), week)
    changes = tuple(map(Validator(week).checked, applied(news, week.rules, week.roster)))
    skipped = len(news) - len(changes)
    caveats = (*extraction.caveats, Caveat("never_tracked", str(skipped))) if skipped else extraction.caveats

    inputs = {"events": len(week.events), "context": len(week.earlier), "todos": len(week.todos)}
    inputs |= {"memories": len(week.memories), "changes": len(extraction.changes)}
    checks = {"rejected before": len(extraction.changes) - len(allowed), "twins": len(allowed) - len(news)}
    checks |= {"never tracked": skipped} if skipped else {}
    checks["with findings"] = sum(bool(change.findings) for change in changes)
    telling = sorted(changes, key=lambda change: not change.needs_decision)[:MAX_TRACED]
    steps = (
        Step("extract", extract_ms, facts=_as_text(inputs), children=extraction.steps),
        Step("check", elapsed_ms(check_started), facts=_as_text(checks), children=_decisions(telling, week)),
    )
    return replace(extraction, changes=changes, caveats=caveats, steps=steps)


def _decisions(changes: Sequence[Change], week: Week) -> tuple[Step, ...]:
    steps = []
    for change in changes:
        todo = change.after
        facts = {
            "result": f"{todo.title} · {week.roster.name_of(todo.owner) or 'no owner'} · {todo.due or 'no date'}",
            "confidence": f"{change.confidence:.2f}",
            "cites": ", ".join(cited.message for cited in change.evidence),
        }
        if findings := (*change.findings, *filter(None, [change.doubt])):
            facts["findings"] = ", ".join(f"{finding.code} {finding.value}".strip() for finding in findings)
        steps.append(Step(f"{change.kind} {change.id}".strip(), facts=facts))
    return tuple(steps)


def _as_text(counts: Mapping[str, int]) -> dict[str, str]:
    return {"counts": ", ".join(f"{count:,} {name}" for name, count in counts.items())}
