"""Runs a confirmed plan step by step."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from domain.errors import DeclinedError
from domain.plans import PlanStep, Progress


class StepExecutor(Protocol):
    """Checks and performs plan steps. Both methods may raise DeclinedError, and have then changed nothing."""

    def check(self, step: PlanStep) -> None: ...

    def do(self, step: PlanStep) -> None: ...


def run_plan(steps: Sequence[PlanStep], executor: StepExecutor) -> tuple[PlanStep, ...]:
    """Runs the pending steps and returns all, updated. A failure holds back only later steps about the same todos."""
    results: list[PlanStep] = []
    unfinished: list[PlanStep] = []
    for step in steps:
        if step.progress is Progress.PENDING:
            step = _run_step(step, executor, held=any(map(step.overlaps, unfinished)))
            if step.progress is not Progress.FINISHED:
                unfinished.append(step)
        results.append(step)
    return tuple(results)


def _run_step(step: PlanStep, executor: StepExecutor, *, held: bool) -> PlanStep:
    try:
        executor.check(step)
        if held:
            return step
        executor.do(step)
    except DeclinedError as refusal:
        return replace(step, progress=Progress.FAILED, cause=str(refusal))
    return replace(step, progress=Progress.FINISHED)
