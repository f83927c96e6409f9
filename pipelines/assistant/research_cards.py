"""Lays out a research plan: while it runs, and under its answer. The planner's words are plain text."""

from domain.actions import Action
from domain.answers import Answer
from domain.cards import Block, Card, Line, Span
from domain.excerpts import shortened
from domain.plans import AssistantRun
from domain.research import ResearchPlan, ResearchState, ResearchStep
from pipelines.assistant.cards import answer_card
from pipelines.cards.view import View, aside, heading, plain
from pipelines.todos.visibility import Visibility

MAX_OBJECT = 90  # characters
_MARKS = {
    ResearchState.RUNNING: "▸ ",
    ResearchState.FINISHED: "✓ ",
    ResearchState.FAILED: "✗ ",
    ResearchState.NOT_DONE: "✗ ",
}
_LEFT_OUT = (ResearchState.STRUCK, ResearchState.NOT_NEEDED)
_EXPLAINED = (*_LEFT_OUT, ResearchState.FAILED, ResearchState.NOT_DONE)


def progress_card(view: View, run: AssistantRun, plan: ResearchPlan) -> Card:
    actions = (Action("research_strike", run.id, plan.revision, step.number) for step in plan.open_steps)
    buttons = tuple(view.button(action, "strike", n=action.todo) for action in actions)
    steps = Block(tuple(_line(view, step, step.number) for step in plan.steps), buttons)
    promise = [aside(plain(view.say("research_changes_wait")))] if plan.drafting_tools else []
    return Card((heading(view.say("research_title")), steps, *promise))


def outcome_cards(view: View, visibility: Visibility, plan: ResearchPlan, answer: Answer) -> list[Card]:
    """The answer with the steps under it. Beside drafted changes, it is left out unless it adds something."""
    has_answer = bool(answer.sources if answer.steps else answer.text or answer.refusals)
    if answer.steps and not has_answer and plan.steps == plan.steps_in(ResearchState.FINISHED) and not plan.cutoff:
        return []
    steps = _outcome(view, plan)
    opening = answer_card(view, visibility, answer, [steps]).blocks if has_answer else ()
    whole = Card((*opening, steps))
    return [whole] if whole.fits else [Card(opening), Card((steps,))]


def _outcome(view: View, plan: ResearchPlan) -> Block:
    """What became of each step, and why the plan ended early if it did. Revisions leave no gaps in the numbers."""
    lines = tuple(_line(view, step, number) for number, step in enumerate(plan.steps, 1))
    return Block((plain(view.say(f"research_cutoff_{plan.cutoff}")), *lines)) if plan.cutoff else aside(*lines)


def _line(view: View, step: ResearchStep, number: int) -> Line:
    opening = Span(f"{number}. {_MARKS.get(step.state, '')}")
    words = Span(shortened(step.object, MAX_OBJECT), "struck" if step.state in _LEFT_OUT else "plain")
    why = [Span(" · " + view.say(f"research_{step.state}"))] if step.state in _EXPLAINED else []
    return (opening, words, *why)
