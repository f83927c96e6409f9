"""How an answer and a plan read. A model's words are plain text, and only code makes a link."""

import re
from collections.abc import Iterator, Mapping, Sequence

from domain.actions import Action
from domain.answers import Answer, Ending, Source
from domain.cards import Block, Button, Card, Line, Span
from domain.plans import AssistantRun, PlanStep, Progress, RunState, StepKind
from pipelines.cards.view import View, dotted, notice, plain, shortened
from pipelines.commands.explaining import dated
from pipelines.commands.replies import aside, fit_blocks, heading, todo_block
from pipelines.todos.visibility import Visibility

MAX_ANSWER = 1300  # characters, each of which may be two of a card's units
MAX_REFUSALS = 2
MAX_CAUSE = 110
MAX_TITLE = 60
_CITATION = re.compile(r"([\[【](?:[STM]-?[0-9]+[,，、; ]*)+[\]】])")
_MARKS = {Progress.FINISHED: "✓", Progress.FAILED: "✗", Progress.REPLACED: "✗", Progress.GIVEN_UP: "✗"}


def answer_card(view: View, visibility: Visibility, answer: Answer) -> Card:
    if answer.ending is not Ending.ANSWERED:
        reach = [view.say("answer_reach")] * (answer.ending is Ending.NOTHING_FOUND and not visibility.sees_all)
        return notice("\n".join([view.say(f"answer_{answer.ending}"), *reach]))
    if answer.refusals and not any(source.said for source in answer.sources):  # the model may claim to have done it
        return Card((*_refusals(answer.refusals), aside(plain(view.say("see_help")))))
    labels = _labels(answer.sources)
    text = shortened(re.sub(r"\*\*|^#+ ", "", answer.text, flags=re.MULTILINE), MAX_ANSWER)
    blocks = [Block(tuple(_linked(line, answer.sources, labels) for line in text.splitlines() if line.strip()))]
    blocks += _refusals(answer.refusals)
    if not answer.sources and not text.endswith(("?", "？")):
        blocks.append(aside(plain(view.say("answer_unsourced"))))
    sources = [block for source in answer.sources if (block := _source(view, visibility, source, labels[source.ref]))]
    return Card(tuple(fit_blocks(view, blocks, sources, len(sources))))


def _labels(sources: Sequence[Source]) -> dict[str, str]:
    said = [source.ref for source in sources if source.said]
    return {source.ref: source.ref for source in sources} | {ref: str(at) for at, ref in enumerate(said, 1)}


def _linked(line: str, sources: Sequence[Source], labels: Mapping[str, str]) -> Line:
    links = {source.ref: source.link for source in sources}
    spans: list[Span] = []
    for at, piece in enumerate(_CITATION.split(line)):
        refs = re.findall(r"[STM]-?[0-9]+", piece)
        spans += [Span(f"[{labels.get(ref, ref)}]", url=links.get(ref)) for ref in refs] if at % 2 else [Span(piece)]
    return tuple(span for span in spans if span.text)


def _source(view: View, visibility: Visibility, source: Source, label: str) -> Block | None:
    if source.said:
        return aside((Span(f"[{label}] "), *dated(view, source.said)))
    if source.ref.startswith("M"):
        return aside((Span(f"[{label}]", url=source.link), Span(f" {shortened(source.text, 200)}")))
    todo = visibility.todo(source.ref)
    return todo_block(view, visibility, todo) if todo else None


def _refusals(refusals: Sequence[str]) -> list[Block]:
    return [Block((plain(f"⚠ {shortened(text, MAX_CAUSE)}"),)) for text in refusals[:MAX_REFUSALS]]


def plan_card(view: View, exchange: AssistantRun) -> Card:
    """Every step is always shown. What gives way in a long plan is its todos' titles."""
    for titles in (True, False):
        steps = (_step(view, exchange, at, titles) for at in range(len(exchange.steps)))
        card = Card((heading(view.say(_title(exchange))), *steps, *_closing(view, exchange)))
        if card.fits:
            break
    return card


def _title(exchange: AssistantRun) -> str:
    if exchange.state is RunState.AWAITING_CONFIRMATION:
        return "plan_again" if exchange.replans else "plan_title"
    if exchange.state.is_busy:
        return "plan_replanning"
    if exchange.state is RunState.FAILED:
        return "plan_failed"
    return "plan_done" if exchange.steps_with(Progress.FINISHED) else "plan_cancelled"


def _step(view: View, exchange: AssistantRun, at: int, titles: bool) -> Block:
    step, number = exchange.steps[at], at + 1
    is_struck = step.progress is Progress.STRUCK
    opening = Span(f"{number}. {_MARKS.get(step.progress, '')}".strip() + " ")
    lines: list[Line] = [(opening, Span(step_text(view, step), "struck" if is_struck else "bold"))]
    if titles and step.progress is Progress.PENDING:
        lines += [(Span(t.todo, "code"), Span(f" {shortened(t.title, MAX_TITLE)}")) for t in step.targets]
    if step.cause:
        lines.append(plain(shortened(step.cause, MAX_CAUSE)))
    else:
        lines.append(plain(view.say("step_struck" if is_struck else f"step_{step.progress}_{step.expects}")))
    if exchange.state is not RunState.AWAITING_CONFIRMATION or not (is_struck or step.progress is Progress.PENDING):
        return Block(tuple(lines))
    label = view.say("button_unstrike" if is_struck else "button_strike", n=number)
    return Block(tuple(lines), (Button(label, Action("plan_strike", exchange.id, exchange.revision, number)),))


def step_text(view: View, step: PlanStep) -> str:
    owner, due = view.owner(step.owner), view.day(step.due) if step.due else view.due(None)
    if step.act is StepKind.CREATE:
        return dotted([view.say("step_create", title=step.title), owner, view.due(step.due)])
    return view.say(f"step_{step.act}", todos=", ".join(step.todos), name=owner, day=due)


def _closing(view: View, exchange: AssistantRun) -> Iterator[Block]:
    if exchange.state is not RunState.AWAITING_CONFIRMATION:
        return
    yield from _refusals(() if exchange.replans else exchange.refusals)
    buttons = (
        Button(view.say("button_plan_confirm"), Action("plan_confirm", exchange.id, exchange.revision), "primary"),
        Button(view.say("button_plan_cancel"), Action("plan_cancel", exchange.id, exchange.revision)),
    )
    yield Block((plain(view.say("plan_whose", name=view.actor(exchange.request.sender))),), buttons, "aside")
