"""Lays out the assistant's answers and plans. The model's words are plain text, and only code makes a link."""

import re
from collections.abc import Iterator, Mapping, Sequence

from agent.assistant.citations import CITATION, REF
from domain.actions import Action
from domain.answers import Answer, Ending, Source
from domain.cards import Block, Card, Line, Span
from domain.excerpts import shortened
from domain.plans import AssistantRun, PlanStep, Progress, RunState, StepKind
from pipelines.cards.view import View, aside, dotted, heading, notice, paragraph, plain
from pipelines.commands.replies import fit_blocks, todo_block
from pipelines.todos.field_input import YES
from pipelines.todos.visibility import Visibility

MAX_ANSWER = 1300  # characters, each of which may be two of a card's units
MAX_REFUSALS = 2
MAX_CAUSE = 110
MAX_TITLE = 60
_MARKS = {Progress.FINISHED: "✓", Progress.FAILED: "✗", Progress.REPLACED: "✗", Progress.GIVEN_UP: "✗"}


def answer_card(view: View, visibility: Visibility, answer: Answer, room_for: Sequence[Block] = ()) -> Card:
    """The answer with as many of its sources as fit, beside any blocks that the caller will add."""
    if answer.ending is not Ending.ANSWERED:
        why = view.say(f"answer_{answer.ending}")
        may_be_elsewhere = answer.ending is Ending.NOTHING_FOUND and not visibility.sees_all
        return notice(f"{why}\n{view.say('answer_reach')}" if may_be_elsewhere else why)
    if answer.refusals and not any(source.said for source in answer.sources):  # the model may claim to have done it
        return Card((*_refusals(answer.refusals), aside(plain(view.say("see_help")))))
    labels = _labels(answer.sources)
    text = shortened(re.sub(r"\*\*|^#+ ", "", answer.text, flags=re.MULTILINE), MAX_ANSWER)
    blocks = [Block(tuple(_linked(line, answer.sources, labels) for line in text.splitlines() if line.strip()))]
    blocks += _refusals(answer.refusals)
    if not answer.sources and not text.endswith(("?", "？")):
        blocks.append(aside(plain(view.say("answer_unsourced"))))
    sources = [block for source in answer.sources if (block := _source(view, visibility, source, labels[source.ref]))]
    return Card(tuple(fit_blocks(view, [*room_for, *blocks], sources, len(sources))[len(room_for) :]))


def _labels(sources: Sequence[Source]) -> dict[str, str]:
    said = [source.ref for source in sources if source.said]
    return {source.ref: source.ref for source in sources} | {ref: str(at) for at, ref in enumerate(said, 1)}


def _linked(line: str, sources: Sequence[Source], labels: Mapping[str, str]) -> Line:
    links = {source.ref: source.link for source in sources}
    spans: list[Span] = []
    for at, piece in enumerate(CITATION.split(line)):
        refs = REF.findall(piece)
        spans += [Span(f"[{labels.get(ref, ref)}]", url=links.get(ref)) for ref in refs] if at % 2 else [Span(piece)]
    return tuple(span for span in spans if span.text)


def _source(view: View, visibility: Visibility, source: Source, label: str) -> Block | None:
    if source.said:
        return aside((Span(f"[{label}] "), *view.dated_quotation(source.said)))
    if source.ref.startswith("M"):
        return aside((Span(f"[{label}]", url=source.link), Span(f" {shortened(source.text, 200)}")))
    todo = visibility.todo(source.ref)
    return todo_block(view, visibility, todo) if todo else None


def _refusals(refusals: Sequence[str]) -> list[Block]:
    return [paragraph(f"⚠ {shortened(text, MAX_CAUSE)}") for text in refusals[:MAX_REFUSALS]]


def plan_card(view: View, run: AssistantRun) -> Card:
    """The card of a plan, with every step. In a long plan the todos' titles are left out."""
    for titles in (True, False):
        steps = (_step(view, run, at, titles) for at in range(len(run.steps)))
        card = Card((heading(view.say(_title(run))), *steps, *_footer(view, run)))
        if card.fits:
            break
    return card


def _title(run: AssistantRun) -> str:
    if run.state is RunState.AWAITING_CONFIRMATION:
        return "plan_again" if run.replans else "plan_title"
    if run.state.is_busy:
        return "plan_replanning"
    if run.state is RunState.FAILED:
        return "plan_failed"
    return "plan_done" if run.steps_with(Progress.FINISHED) else "plan_cancelled"


def _step(view: View, run: AssistantRun, at: int, titles: bool) -> Block:
    step, number = run.steps[at], at + 1
    is_struck = step.progress is Progress.STRUCK
    opening = Span(f"{number}. {_MARKS.get(step.progress, '')}".strip() + " ")
    lines: list[Line] = [(opening, Span(_headline(view, step), "struck" if is_struck else "bold"))]
    lines += [(Span(line, "struck" if is_struck else "italic"),) for line in _wording(step).splitlines()]
    if titles and step.progress is Progress.PENDING:
        lines += [(Span(t.todo, "code"), Span(f" {shortened(t.title, MAX_TITLE)}")) for t in step.targets]
    if step.cause:
        lines.append(plain(shortened(step.cause, MAX_CAUSE)))
    else:
        lines.append(plain(view.say("step_struck" if is_struck else f"step_{step.progress}_{step.expects}")))
    if run.state is not RunState.AWAITING_CONFIRMATION or not (is_struck or step.progress is Progress.PENDING):
        return Block(tuple(lines))
    action = Action("plan_strike", run.id, run.revision, number)
    return Block(tuple(lines), (view.button(action, "unstrike" if is_struck else "strike", n=number),))


def step_text(view: View, step: PlanStep) -> str:
    return f"{_headline(view, step)} {_wording(step)}".strip()


def _wording(step: PlanStep) -> str:
    """The step's own words. A yes or a no is told by its headline."""
    return "" if step.field == "urgent" else step.text


def _headline(view: View, step: PlanStep) -> str:
    owner, due = view.owner(step.owner), view.day(step.due) if step.due else view.due(None)
    if step.act is StepKind.CREATE:
        return dotted([view.say("step_create", title=step.title), owner, view.due(step.due)])
    if step.act is StepKind.NOTICE and step.people:  # the name of their group may not be this chat's to know
        return view.say("step_notice_people", names=view.names(step.people))
    if step.field == "urgent":
        wording = "step_urgent" if step.text.casefold() in YES else "step_not_urgent"
        return view.say(wording, todos=", ".join(step.todos))
    field, chat = step.field and view.say(f"field_{step.field}"), "".join(map(view.chat, step.chats))
    return view.say(f"step_{step.act}", todos=", ".join(step.todos), name=owner, day=due, field=field, chat=chat)


def _footer(view: View, run: AssistantRun) -> Iterator[Block]:
    if run.state is not RunState.AWAITING_CONFIRMATION:
        return
    yield from _refusals(() if run.replans else run.refusals)
    buttons = tuple(view.button(Action(verb, run.id, run.revision)) for verb in ("plan_confirm", "plan_cancel"))
    yield Block((plain(view.say("plan_whose", name=view.actor(run.request.sender))),), buttons, "aside")
