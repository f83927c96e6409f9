"""Adds steps to a plan: refuses conflicts, limits its length, and replaces failed steps."""

from collections.abc import Sequence
from dataclasses import replace

from domain.answers import ErrorCode, ToolError
from domain.plans import PlanStep, Progress, StepKind, StepOutput

MAX_STEPS = 6  # of a new plan
MAX_STEPS_EVER = 10  # with the replacements
MAX_REPLANS = 2
_ACTIVE = (Progress.PENDING, Progress.FINISHED)
_REPLANNED = (Progress.FAILED, Progress.REPLACED)


def is_full(plan: Sequence[PlanStep]) -> bool:
    return len(plan) >= (MAX_STEPS_EVER if any(step.progress in _REPLANNED for step in plan) else MAX_STEPS)


def with_step(plan: Sequence[PlanStep], step: PlanStep) -> tuple[PlanStep, ...]:
    """The plan with `step` added, or ToolError. After a failure only a replacement may join, in that step's place."""
    failed = [at for at, known in enumerate(plan) if known.progress in _REPLANNED]
    if any(_conflicts(step, known) for known in plan if known.progress in _ACTIVE):
        raise ToolError(ErrorCode.CONFLICT, "The plan has a step for that already, or one that this would undo.")
    if not failed:
        return (*plan, step)
    replaceable = [at for at in failed if _may_replace(step, plan[at])]
    if not replaceable:
        raise ToolError(ErrorCode.CONFLICT, "Only a failed step may be replaced, and only for its own todos.")
    at = min(replaceable, key=lambda at: (plan[at].act is not step.act, plan[at].progress is Progress.REPLACED))
    return (*plan[:at], replace(plan[at], progress=Progress.REPLACED), step, *plan[at + 1 :])


def without_failures(plan: Sequence[PlanStep]) -> tuple[PlanStep, ...]:
    """Marks the failed steps that found no replacement as given up."""
    return tuple(replace(s, progress=Progress.GIVEN_UP) if s.progress is Progress.FAILED else s for s in plan)


def _conflicts(one: PlanStep, other: PlanStep) -> bool:
    if one.act is StepKind.CREATE:
        return (one.title.casefold(), one.owner) == (other.title.casefold(), other.owner)
    if not one.targets:
        return (one.act, one.text, one.chats) == (other.act, other.text, other.chats)
    closes_what_waits = one.act in (StepKind.COMPLETE, StepKind.CANCEL) and other.expects is StepOutput.PROPOSAL
    return one.overlaps(other) and (closes_what_waits or one.done_when.field == other.done_when.field)


def _may_replace(step: PlanStep, failed: PlanStep) -> bool:
    return set(step.todos) <= set(failed.todos) if step.targets else failed.act is step.act
