"""The plan for a request whose steps depend on each other's results.

A research step looks something up or drafts changes, and runs at once because it has no effect. Each change that it
drafts is a `PlanStep`, which waits for the asker's Confirm.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from domain.answers import Source
from domain.plans import PlanStep
from domain.traces import Step, Usage


class ResearchState(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    STRUCK = "struck"  # by the asker, or with a struck step that it depends on
    NOT_NEEDED = "not_needed"
    NOT_DONE = "not_done"  # the plan had to end before it

    @property
    def is_open(self) -> bool:
        return self in (ResearchState.PENDING, ResearchState.RUNNING)


@dataclass(frozen=True, slots=True)
class StepResult:
    report: str = ""  # the model's; empty when the step's calls were all that it took
    notes: tuple[str, ...] = ()  # the tools' own remarks and errors
    sources: tuple[Source, ...] = ()
    changes: tuple[PlanStep, ...] = ()
    refusals: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ResearchStep:
    number: int
    object: str  # what it works on, in the words that the asker is shown
    tool: str
    expects: str
    done_when: str
    after: tuple[int, ...] = ()  # the steps whose results it needs
    calls: tuple[str, ...] = ()  # the arguments of each call of its tool, as JSON, if the planner knows them
    state: ResearchState = ResearchState.PENDING
    result: StepResult = StepResult()


class Cutoff(StrEnum):
    """Why a plan had to end early."""

    BUDGET = "budget"
    MODEL = "model"  # it stopped answering, or gave nothing usable


@dataclass(frozen=True, slots=True)
class ResearchPlan:
    steps: tuple[ResearchStep, ...] = ()  # none until the planner has answered
    drafting_tools: tuple[str, ...] = ()  # those of the first plan, which was written before any look-up
    needs_review: bool = False  # a step has ended since the replanner last looked
    revision: int = 0  # rises when steps are replaced, which makes older buttons stale
    attempt: int = 1  # rises when the results are discarded
    visible: frozenset[str] = frozenset()  # what its results rest on, as last seen; none of it may go out of sight
    cutoff: Cutoff | None = None
    trace: tuple[Step, ...] = ()

    @property
    def spent(self) -> Usage:
        return sum((step.total for step in self.trace), Usage())

    @property
    def sources(self) -> dict[str, Source]:
        return {source.ref: source for step in self.steps for source in step.result.sources}

    @property
    def changes(self) -> tuple[PlanStep, ...]:
        return tuple(change for step in self.steps for change in step.result.changes)

    @property
    def open_steps(self) -> tuple[ResearchStep, ...]:
        return tuple(step for step in self.steps if step.state.is_open)

    def steps_in(self, *states: ResearchState) -> tuple[ResearchStep, ...]:
        return tuple(step for step in self.steps if step.state in states)

    def with_steps(self, *changed: ResearchStep) -> "ResearchPlan":
        """The plan with these steps in place of the open ones of the same numbers. A step that has ended is kept."""
        new = {step.number: step for step in changed}
        return replace(self, steps=tuple(new.get(s.number, s) if s.state.is_open else s for s in self.steps))

    def traced(self, *steps: Step) -> "ResearchPlan":
        return replace(self, trace=(*self.trace, *steps))

    def discarded(self) -> "ResearchPlan":
        """A blank plan for the next attempt. It holds no text, only what has been spent."""
        cost = Step("discarded", usage=self.spent)
        return ResearchPlan(revision=self.revision + 1, attempt=self.attempt + 1, trace=(cost,))
