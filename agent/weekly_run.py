"""The digest's fixed steps: extract changes, drop duplicate and rejected ones, apply memory, and validate."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from agent.execution.timing import elapsed_ms
from agent.extractors.checklists import extract_with_checklists
from agent.extractors.details import with_times_and_links
from agent.extractors.issues import with_issues
from agent.extractors.reactions import apply_reactions
from agent.faulty_messages import NOT_A_MESSAGES_FAULT, without_faulty
from agent.memory.rules import apply_rules
from agent.reflection.edits import keep_what_edits_added
from agent.reflection.suggestions import still_applicable
from agent.reflection.twins import without_rejected, without_twins
from agent.reflection.validators import Validator
from domain.changes import Change
from domain.extraction import Caveat, Extraction, Extractor, Week
from domain.proposals import projected
from domain.traces import Step

MAX_TRACED = 300  # changes; the doubtful and the invalid come first


def extract_and_check(week: Week, extractor: Extractor, rejected: Sequence[Change] = ()) -> Extraction:
    """A message on which the rules fail is left out and counted. Any other failure is raised."""
    try:
        return _extract_and_check(week, extractor, rejected)
    except NOT_A_MESSAGES_FAULT:
        raise
    except Exception as error:
        from agent.extractors.builtin.extractor import BuiltinExtractor

        # The search never asks a model, since it reads the week many times.
        rest = without_faulty(week, partial(_extract_and_check, extractor=BuiltinExtractor(), rejected=rejected))
        if rest is None:
            raise
        cause = type(error).__name__
    found = _extract_and_check(rest, extractor, rejected)
    if not (skipped := {event.key for event in week.events} - {event.key for event in rest.events}):
        return found
    step = Step("skip", facts={"messages": ", ".join(sorted(skipped)), "cause": cause})
    caveat = Caveat("faulty_messages", str(len(skipped)))
    return replace(found, caveats=(*found.caveats, caveat), steps=(step, *found.steps))


def _extract_and_check(week: Week, extractor: Extractor, rejected: Sequence[Change]) -> Extraction:
    if not week.has_news:
        return Extraction()
    started = time.monotonic()
    extraction = with_times_and_links(extract_with_checklists(week, extractor, rejected), week)
    extract_ms, check_started = elapsed_ms(started), time.monotonic()
    allowed = without_rejected(extraction.changes, rejected)
    fresh = keep_what_edits_added(without_twins(allowed, week.todos), week)
    tracked = apply_rules(fresh, week.rules, week.roster)
    answered, weak = apply_reactions(tracked, extraction.suggestions, week)
    changes = tuple(map(Validator(week).checked, answered))
    suggestions = _checked_suggestions(weak, changes, week, rejected)
    skipped = len(fresh) - len(tracked)
    caveats = (*extraction.caveats, Caveat("never_tracked", str(skipped))) if skipped else extraction.caveats

    inputs = {"events": len(week.events), "context": len(week.earlier), "todos": len(week.todos)}
    inputs |= {"memories": len(week.memories), "changes": len(extraction.changes)}
    checks = {"rejected before": len(extraction.changes) - len(allowed), "twins": len(allowed) - len(fresh)}
    checks |= {"never tracked": skipped} if skipped else {}
    checks["with findings"] = sum(bool(change.findings) for change in changes)
    checks |= {"suggestions": len(suggestions)} if weak else {}
    traced = sorted(changes, key=lambda change: not change.needs_decision)[:MAX_TRACED]
    steps = (
        Step("extract", extract_ms, facts=_count_facts(inputs), children=extraction.steps),
        Step("check", elapsed_ms(check_started), facts=_count_facts(checks), children=_change_steps(traced, week)),
    )
    checked = replace(extraction, changes=changes, caveats=caveats, steps=steps, suggestions=suggestions)
    return with_issues(checked, week)


def _checked_suggestions(
    suggestions: Sequence[Change], changes: Sequence[Change], week: Week, rejected: Sequence[Change]
) -> tuple[Change, ...]:
    """The suggestions that pass the same checks as changes. Nobody is asked about one that fails: it is dropped."""
    if not suggestions:
        return ()
    valid = [change for change in changes if not change.findings]
    todos = [*projected(week.todos, (c for c in valid if c.id)).values(), *(c.after for c in valid if not c.id)]
    allowed = without_rejected(still_applicable(suggestions, todos), rejected)
    fresh = keep_what_edits_added(without_twins(allowed, week.todos), week)
    # Checked again, since a twin has now become news of a known todo, and a rule may have named an owner.
    applicable = still_applicable(apply_rules(fresh, week.rules, week.roster), todos)
    validator = Validator(replace(week, todos=todos))
    return tuple(suggestion for suggestion in map(validator.checked, applicable) if not suggestion.findings)


def _change_steps(changes: Sequence[Change], week: Week) -> tuple[Step, ...]:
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


def _count_facts(counts: Mapping[str, int]) -> dict[str, str]:
    return {"counts": ", ".join(f"{count:,} {name}" for name, count in counts.items())}
