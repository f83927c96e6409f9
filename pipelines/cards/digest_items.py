"""Lays out one item of a digest: a change, a suggestion, a todo without news, or a remark on the previous digest."""

from collections.abc import Iterator
from dataclasses import replace

from domain.actions import Action
from domain.cards import Block, Button, Span
from domain.changes import Change, ChangeKind, Finding
from domain.excerpts import shortened
from domain.proposals import DirectChange, Proposal, ProposalState, Remark, Suggestion
from domain.todos import Evidence, Status, Todo
from pipelines.cards.details import detail_facts, detail_lines, removed_details
from pipelines.cards.issues import issue_fact, issue_suffix
from pipelines.cards.owners import new_ticks, owner_change, progress
from pipelines.cards.private_chats import chat_names
from pipelines.cards.view import View, dotted, plain, todo_title

MAX_EXAMPLE = 70  # characters


def change_block(view: View, proposal: Proposal, change: Change) -> Block:
    todo = change.after
    if todo.id in proposal.dropped:
        return _dropped(view, proposal, todo)
    lines = (
        todo_title(todo),
        plain(dotted([*_facts(view, change), _route(view, proposal, todo), issue_fact(view, proposal, change)])),
        *detail_lines(view, todo, issue_state=proposal.state is ProposalState.WAITING),  # or it would go stale
        *map(view.quotation, _evidence_shown(change)),
        *(plain(f"⚠ {warning}") for warning in _warnings(view, change)),
    )
    verbs = ("edit", "pick", "drop") if change.before else ("edit", "pick", "drop", "merge")
    return Block(lines, _buttons(view, proposal, todo, *verbs), tag=todo.id)


def suggestion_block(view: View, proposal: Proposal, suggestion: Suggestion) -> Block:
    change, label = suggestion.change, suggestion.label
    question = view.say(f"possibly_{change.kind if change.before else ChangeKind.NEW}", todo=change.id)
    is_closure = change.before and not change.after.is_open  # the question says so already
    warnings = [_finding_text(view, change.doubt)] if change.doubt else []
    lines = (
        todo_title(replace(change.after, id=label)),
        plain(dotted([question, *([view.owners(change.after)] if is_closure else _facts(view, change))])),
        *detail_lines(view, change.after),
        *map(view.quotation, _evidence_shown(change)),
        *(plain(f"⚠ {warning}") for warning in warnings),
    )
    take = view.button(Action("take", proposal.id, proposal.revision, value=label))
    return Block(lines, (take,) if proposal.state is ProposalState.WAITING else (), tag=label)


def overdue_block(view: View, proposal: Proposal, todo: Todo) -> Block:
    if todo.id in proposal.dropped:
        return _dropped(view, proposal, todo)
    facts = dotted(
        [view.owners(todo), view.deadline(todo), progress(view, todo), view.blocked(todo), _route(view, proposal, todo)]
    )
    return Block(
        (todo_title(todo), (Span(facts), *issue_suffix(view, todo))),
        _buttons(view, proposal, todo, "edit", "drop"),
        tag=todo.id,
    )


def carried_block(view: View, todo: Todo) -> Block:
    due = view.deadline(todo) if todo.due else None
    facts = dotted([view.owners(todo), due, progress(view, todo), view.blocked(todo), view.age(todo.raised)])
    return Block(((Span(todo.id, "code"), Span(f" {todo.title} · {facts}"), *issue_suffix(view, todo)),))


def direct_block(view: View, change: DirectChange) -> Block:
    if change.status:
        what = view.say("reopened" if change.status is Status.OPEN else f"status_{change.status}")
    else:
        what = f"{view.due(change.was_due)} → {view.day(change.due) if change.due else view.due(None)}"
    facts = dotted([shortened(change.title, MAX_EXAMPLE), what, view.actor(change.actor)])
    return Block(((Span(change.todo, "code"), Span(f" {facts}")),))


def stale_block(view: View, proposal: Proposal, todo: Todo) -> Block:
    """A todo that has long had no news, with Keep and Drop. An overdue one still shows where its reminder would go."""
    block = overdue_block(view, proposal, todo) if todo in proposal.overdue else carried_block(view, todo)
    buttons = _buttons(view, proposal, todo, "keep", "drop", prefix="stale_")
    silence = "stale_silent_weeks" if view.team.other_digest_weekdays else "stale_silent"
    return Block((*block.lines, plain(view.say(silence, n=todo.carried))), buttons, tag=todo.id)


def remark_block(view: View, remark: Remark) -> Block:
    examples = [shortened(example, MAX_EXAMPLE) for example in remark.examples]
    examples += ["…"] * (remark.count > len(examples))
    label = Span(view.say(f"look_back_{remark.kind}", n=remark.count), "bold")
    return Block(((label, Span(f" {' · '.join(examples)}")),))


def _dropped(view: View, proposal: Proposal, todo: Todo) -> Block:
    line = (*todo_title(todo, struck=True), Span(f" · {view.say('dropped')}"))
    return Block((line,), _buttons(view, proposal, todo, "keep"), tag=todo.id)


def _facts(view: View, change: Change) -> Iterator[str]:
    before, after = change.before, change.after
    altered = change.altered if before else ()
    if before and "title" in altered:
        yield view.say("was_titled", title=before.title)
    yield from filter(None, [owner_change(view, change), new_ticks(view, change), progress(view, after)])
    if before and before.due and ("due" in altered or "due_time" in altered):
        hour = f" {after.due_time:%H:%M}" if after.due_time else ""
        yield f"{view.deadline(before)} → {view.day(after.due) + hour if after.due else view.due(None)}"
    elif after.is_open or after.due:
        yield view.deadline(after)
    yield from (*detail_facts(view, after), *removed_details(view, change))
    if blocked := view.blocked(after):
        yield blocked
    elif after.is_open and "blocked" in altered:
        yield view.say("history_unblocked")
    if not after.is_open:
        yield view.say(f"status_{after.status}")
    elif "status" in altered:
        yield view.say("reopened")
    elif change.kind is ChangeKind.NONE and change.evidence and not change.corrected:
        yield view.say("accepted_by_reaction" if change.evidence[-1].reaction else "mentioned_again")
    if change.corrected:
        yield view.say("edited")


def _route(view: View, proposal: Proposal, todo: Todo) -> str | None:
    if proposal.state is ProposalState.QUIET:
        return None
    is_stopped = proposal.state is ProposalState.REJECTED or any(held.todo == todo.id for held in proposal.held)
    if not is_stopped and (chats := proposal.chats_of(todo.id)):
        return view.say("goes_to", chat=chat_names(view, chats))
    return view.say("not_sent") if todo.is_open else None


def _evidence_shown(change: Change) -> tuple[Evidence, ...]:
    """The quotations to show. A phone has room for one, or two where the work was both raised and closed."""
    cited = change.evidence
    if change.before or (cited and cited[-1].reaction and cited[-1].key == cited[0].key):
        return cited[-1:]
    return cited[:1] if change.after.is_open or len(cited) < 2 else (cited[0], cited[-1])


def _warnings(view: View, change: Change) -> Iterator[str]:
    for finding in (*change.findings[:2], *filter(None, [change.doubt])):
        yield _finding_text(view, finding)
    if change.findings:
        yield view.say("edit_to_include")
    elif change.needs_decision and not change.doubt:
        yield view.say("unsure")


def _finding_text(view: View, finding: Finding) -> str:
    return view.say(f"finding_{finding.code}", value=shortened(finding.value, 160))


def _buttons(view: View, proposal: Proposal, todo: Todo, *verbs: str, prefix: str = "") -> tuple[Button, ...]:
    """The buttons beside one todo of a waiting proposal. `prefix` selects other labels for the same verbs."""
    if proposal.state is not ProposalState.WAITING:
        return ()
    actions = (Action(verb, proposal.id, proposal.revision, todo.number) for verb in verbs)
    return tuple(view.button(action, prefix + action.verb) for action in actions)
