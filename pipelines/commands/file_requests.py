"""The commands `report` and `spreadsheet`, which send a file to the review chat."""

from dataclasses import replace

from domain.cards import Card
from domain.deliveries import Purpose
from domain.files import FileKind
from pipelines.cards.view import notice
from pipelines.commands.context import CommandContext
from pipelines.core import outbox


def send_file(context: CommandContext) -> list[Card]:
    tx, request, kind = context.tx, context.request, FileKind(context.command.verb.value)
    if not context.visibility.sees_all:
        raise tx.decline("file_only_in_review")
    caption = replace(notice(tx.say(f"file_{kind}")), file=kind)
    outbox.post(tx, f"file:{request.key}", Purpose.FILE, request.thread, caption)
    return []
