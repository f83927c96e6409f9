"""Lays out a home page: a person's own todos, and the proposals that wait for an approver."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.actions import Action
from domain.cards import Block
from domain.changes import Change
from domain.deliveries import Assignment, Reason
from domain.proposals import Proposal
from domain.todos import Todo
from pipelines.cards.dispatch import todo_block
from pipelines.cards.view import View, and_more, heading, paragraph, plain


def own_todos(
    view: View, page: int, owner: str, shown: Sequence[Todo], total_open: int, waiting: Mapping[str, Change]
) -> list[Block]:
    title = heading(view.say("home_todos", team=view.team.name))
    blocks = [todo_block(view, page, [Assignment(todo.id, owner, Reason.REMINDED)], todo) for todo in shown]
    blocks = [_marked(block, view.waiting(waiting.get(block.tag or ""))) for block in blocks]
    rest = total_open - sum(todo.is_open and view.roster.among(owner, todo.waiting_for) for todo in shown)
    return [title, *(blocks or [paragraph(view.say("home_nothing"))]), *and_more(view, rest)]


def _marked(block: Block, mark: str | None) -> Block:
    return replace(block, lines=(*block.lines, plain(mark))) if mark else block


def waiting_proposals(view: View, shown: Sequence[Proposal], total: int) -> list[Block]:
    """List waiting proposals by their counts only: they quote chats, which may be shown only in the review chat."""
    if not shown:
        return []
    chat = view.chat(view.team.review or "")
    blocks = [Block((plain(_summary(view, p)),), (view.button(Action("bring_up", p.id), chat=chat),)) for p in shown]
    title = heading(view.say("home_waiting", team=view.team.name))
    return [title, *blocks, *and_more(view, total - len(shown))]


def _summary(view: View, proposal: Proposal) -> str:
    day, name = view.day_of(proposal.made), view.actor(proposal.asked_by)
    kind = "home_digest" if proposal.coverage else "home_early" if proposal.early else "home_request"
    return view.say(kind, day=day, name=name, n=len(proposal.kept) + len(proposal.overdue))
