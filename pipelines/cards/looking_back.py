"""The digest's look back at the last one, and its question about todos that have gone silent."""

from domain.cards import Block, Span
from domain.proposals import Proposal, Remark
from domain.todos import Todo
from pipelines.cards.digest_items import carried_block, item_buttons, overdue_block
from pipelines.cards.view import View, plain, shortened

MAX_EXAMPLE = 70


def remark_block(view: View, remark: Remark) -> Block:
    examples = [shortened(example, MAX_EXAMPLE) for example in remark.examples]
    examples += ["…"] * (remark.count > len(examples))
    label = Span(view.say(f"look_back_{remark.kind}", n=remark.count), "bold")
    return Block(((label, Span(f" {' · '.join(examples)}")),))


def stale_block(view: View, proposal: Proposal, todo: Todo) -> Block:
    """An overdue one still shows where its reminder would go."""
    block = overdue_block(view, proposal, todo) if todo in proposal.overdue else carried_block(view, todo)
    buttons = item_buttons(view, proposal, todo, "keep", "drop", prefix="stale_")
    return Block((*block.lines, plain(view.say("stale_silent", n=todo.carried))), buttons, tag=todo.id)
