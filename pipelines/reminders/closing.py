"""Closes a person's todo when they put a ✅ on its dispatch or reminder, or reply "done" to it."""

from dataclasses import replace

from agent.perception.commands import read_command
from domain.commands import Verb
from domain.deliveries import Delivery, Purpose
from domain.platforms import Address, Tick
from domain.requests import Request
from pipelines.core import outbox
from pipelines.core.app import App, TeamTransaction
from pipelines.todos import dispatch, operations
from storage import deliveries, todos

CLOSABLE = (Purpose.DISPATCH, Purpose.REMINDER)
TYPED_TICKS = {"✅", "✔", "☑", ":white_check_mark:", ":heavy_check_mark:", ":ballot_box_with_check:"}


def handle_tick(app: App, tick: Tick) -> None:
    with app.db.read() as session:
        message = deliveries.by_message(session, tick.chat, tick.message)
    if message and message.team and message.purpose in CLOSABLE:
        with app.transaction(message.team) as tx:
            key = f"ticked:{message.id}:{tick.account}:{tick.stamp}"
            _close(tx, message, tick.account, key, replace(message.address, reply_to=tick.message))


def handle_reply(tx: TeamTransaction, message: Delivery, request: Request) -> bool:
    """Handle a reply that says "done". False when it says something else, or its sender has nothing open there."""
    if message.purpose not in CLOSABLE or request.sender is None or not _says_done(tx, request):
        return False
    return _close(tx, message, request.sender, outbox.reply_key(request), request.thread)


def _says_done(tx: TeamTransaction, request: Request) -> bool:
    if request.text.strip("\ufe0f ") in TYPED_TICKS:
        return True
    command = read_command(replace(request, addressed=True), tx.team, tx.roster)
    return command is not None and command.verb is Verb.DONE and command.incomplete


def _close(tx: TeamTransaction, message: Delivery, account: str, key: str, thread: Address) -> bool:
    """Close their only todo in a message. Of several, ask which, even if one is left: they may mean one just closed."""
    if outbox.posted(tx, key):  # heard again, perhaps after Undo
        return True
    theirs = [a for a in deliveries.assignments_of(tx.session, message.id) if tx.roster.same(a.owner, account)]
    ledger = todos.by_id(tx.session, tx.team.name, (assignment.todo for assignment in theirs))
    to_do = {todo.id for todo in ledger.values() if todo.is_open and tx.roster.among(account, todo.waiting_for)}
    unfinished = [assignment for assignment in theirs if assignment.todo in to_do]
    if not unfinished:
        return False
    if len(theirs) == 1:
        operations.finish_own(tx, ledger[unfinished[0].todo], account)
    dispatch.post(tx, key, Purpose.CLOSING, thread, unfinished)
    return True
