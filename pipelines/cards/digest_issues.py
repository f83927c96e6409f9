"""Lays out the page behind a digest's issues button, on which the reviewer decides which todos go to the tracker."""

from collections.abc import Sequence

from domain.actions import Action
from domain.cards import Block
from domain.changes import Change
from domain.corrections import CorrectionKind
from domain.issue_links import creates_issue
from domain.proposals import Proposal
from domain.trackers import TrackerSettings
from pipelines.cards.digest import Section
from pipelines.cards.issues import example_values, is_choosable, issue_fact, issue_line, tracker_of
from pipelines.cards.view import View, aside, dotted, plain, todo_title


def choosable(view: View, proposal: Proposal) -> list[Change]:
    tracker = tracker_of(view, proposal)
    return [change for change in proposal.kept if tracker and is_choosable(tracker, change)]


def issues_section(view: View, proposal: Proposal, tracker: TrackerSettings, changes: Sequence[Change]) -> Section:
    blocks = [_item(view, proposal, tracker, change) for change in changes]
    hint = view.say("issues_how_to_reply", todo=changes[0].after.number, **example_values(tracker))
    return Section("issues", view.say("section_issues"), len(changes), (aside(plain(hint)), *blocks))


def _item(view: View, proposal: Proposal, tracker: TrackerSettings, change: Change) -> Block:
    todo = change.after
    other = CorrectionKind.KEEP_OUT if creates_issue(tracker, change) else CorrectionKind.SEND
    choice = CorrectionKind.UNLINK if todo.issue else other
    action = Action("issue", proposal.id, proposal.revision, todo.number, value=choice)
    facts = plain(dotted([view.owners(todo), issue_fact(view, proposal, change, always=True)]))
    lines = tuple(filter(None, (todo_title(todo), facts, issue_line(view, todo))))
    return Block(lines, (view.button(action, f"issue_{choice}"),), tag=todo.id)
