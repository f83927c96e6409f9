"""A confirmed plan, step by step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from domain.errors import DeclinedError
from domain.plans import PlanStep, Progress


class StepExecutor(Protocol):
    """Both raise DeclinedError, and have then changed nothing."""

    def check(self, step: PlanStep) -> None: ...

    def do(self, step: PlanStep) -> None: ...


def run(steps: Sequence[PlanStep], executor: StepExecutor) -> tuple[PlanStep, ...]:
    """A failure holds back the later steps about the same todos, and no others."""
    taken: list[PlanStep] = []
    stuck: list[PlanStep] = []
    for step in steps:
        if step.progress is Progress.PENDING:
            step = _tried(step, executor, held=any(map(step.overlaps, stuck)))
            stuck += [step] * (step.progress is not Progress.FINISHED)
        taken.append(step)
    return tuple(taken)


def _tried(step: PlanStep, executor: StepExecutor, *, held: bool) -> PlanStep:
    try:
        executor.check(step)
        if held:
            return step
        executor.do(step)
    except DeclinedError as refusal:
        return replace(step, progress=Progress.FAILED, cause=str(refusal))
    return replace(step, progress=Progress.FINISHED)
