"""The rules of a research plan: which steps it may hold, which run next, and what striking or ending it does."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from agent.planning.planner_replies import UnusableReplyError
from domain.research import Cutoff, ResearchPlan, ResearchState, ResearchStep

MAX_FIRST_STEPS = 6
MAX_STEPS_EVER = 8  # with the revisions


def steps_left(plan: ResearchPlan) -> int:
    """How many steps a revision may hold."""
    return MAX_STEPS_EVER - len(plan.steps) + len(plan.open_steps) if plan.steps else MAX_FIRST_STEPS


def revised(plan: ResearchPlan, steps: Sequence[ResearchStep], tools: Collection[str]) -> ResearchPlan:
    """The plan with these steps in place of its open ones. Raises UnusableReplyError."""
    ended = tuple(step for step in plan.steps if not step.state.is_open)
    if len(steps) > steps_left(plan):
        raise UnusableReplyError(f"Write at most {steps_left(plan)} steps.")
    problems = [text for at, step in enumerate(steps) for text in _problems(step, (*ended, *steps[:at]), tools)]
    if problems:
        raise UnusableReplyError(" ".join(problems[:3]))
    return replace(plan, steps=(*ended, *steps), revision=plan.revision + 1)


def _problems(step: ResearchStep, earlier: Sequence[ResearchStep], tools: Collection[str]) -> Iterator[str]:
    if step.tool not in tools:
        yield f"Step {step.number} may use only one of {', '.join(tools)}."
    if any(step.number == other.number for other in earlier):
        yield f"The id {step.number} is taken."
    usable = {other.number for other in earlier if other.state.is_open or other.state is ResearchState.FINISHED}
    if missing := set(step.after) - usable:
        yield f"Step {step.number} comes after step {min(missing)}, which is neither finished nor listed before it."
    for other in earlier:
        if other.state in (ResearchState.STRUCK, ResearchState.FINISHED) and _repeats(step, other):
            yield f"Step {step.number} repeats step {other.number}, which is {other.state}."


def _repeats(step: ResearchStep, other: ResearchStep) -> bool:
    if step.tool != other.tool:
        return False
    is_named_alike = other.state is ResearchState.STRUCK and step.object.casefold() == other.object.casefold()
    return is_named_alike or (bool(step.calls) and step.calls == other.calls)


def with_calls(plan: ResearchPlan, calls: Mapping[int, tuple[str, ...]]) -> ResearchPlan:
    """The plan with the arguments that its open steps have been given since it was written."""
    return plan.with_steps(*(replace(step, calls=calls.get(step.number, step.calls)) for step in plan.open_steps))


def next_batch(plan: ResearchPlan) -> list[ResearchStep]:
    """The open steps that have the results they need. Changes are drafted in the plan's order, as they will run."""
    if plan.needs_review:  # until the replanner has looked, only the rest of an interrupted batch may run
        return list(plan.steps_in(ResearchState.RUNNING))
    finished = {step.number for step in plan.steps_in(ResearchState.FINISHED)}
    drafted: set[int] = set()  # in this batch; a draft with its calls given needs no review of these
    batch, draft_waits = [], False
    for step in plan.open_steps:
        drafts = step.tool in plan.drafting_tools
        before = finished | drafted if drafts and step.calls else finished
        if before.issuperset(step.after) and not (drafts and draft_waits):
            batch.append(step)
            drafted |= {step.number} if drafts else set()
        elif drafts:
            draft_waits = True
    return batch


def needed_by(plan: ResearchPlan, step: ResearchStep) -> list[ResearchStep]:
    """The steps that this one builds on, directly or through others."""
    numbers = set(step.after)
    for other in reversed(plan.steps):
        numbers.update(other.after if other.number in numbers else ())
    return [other for other in plan.steps if other.number in numbers]


def struck(plan: ResearchPlan, number: int) -> ResearchPlan:
    """The plan without this step and those that build on it. A drafting tool goes with its last step."""
    gone = [s for s in plan.open_steps if number in (s.number, *(other.number for other in needed_by(plan, s)))]
    plan = plan.with_steps(*(replace(step, state=ResearchState.STRUCK) for step in gone))
    unwanted = {step.tool for step in gone} - {step.tool for step in plan.open_steps}
    return replace(plan, drafting_tools=tuple(tool for tool in plan.drafting_tools if tool not in unwanted))


def ended(plan: ResearchPlan, cutoff: Cutoff | None = None) -> ResearchPlan:
    """The plan with no step left open. After a cutoff or a failure, the rest was not done; otherwise not needed."""

    def closed(step: ResearchStep) -> ResearchStep:
        is_held_up = any(other.state is ResearchState.FAILED for other in needed_by(plan, step))
        return replace(step, state=ResearchState.NOT_DONE if cutoff or is_held_up else ResearchState.NOT_NEEDED)

    return replace(plan.with_steps(*map(closed, plan.open_steps)), cutoff=cutoff or plan.cutoff)
