"""The commands `team` and `recap`."""

from functools import partial

from domain.cards import Card
from domain.deliveries import Purpose
from pipelines.cards.recap import recap_blocks
from pipelines.commands.context import CommandContext
from pipelines.core import outbox
from pipelines.core.app import TERMINAL
from pipelines.core.jobs import Job
from pipelines.todos.progress import recap_of, team_view


def team(context: CommandContext) -> list[Card]:
    tx, request = context.tx, context.request
    pages = team_view(tx, context.visibility)
    if request.sender == TERMINAL:
        return [pages.whole()]
    outbox.post(tx, outbox.reply_key(request), Purpose.REPLY, request.thread, partial(pages.card, 0))
    return []


def recap(context: CommandContext) -> list[Card]:
    tx, request = context.tx, context.request
    if request.sender == TERMINAL:
        return [Card(tuple(recap_blocks(tx.view, recap_of(tx, context.visibility))))]
    tx.enqueue(Job.RECAP, request.key, lane=request.chat.id)
    return []
