"""A tick on a dispatch or a reminder, or "done" under it, closes the person's one todo there."""

from dataclasses import replace

from agent.perception.commands import read_command
from domain.commands import Verb
from domain.deliveries import Delivery, Purpose
from domain.platforms import Address, Tick
from domain.requests import Request
from domain.todos import Status
from pipelines.core import outbox
from pipelines.core.app import App, Desk
from pipelines.todos import dispatch, operations
from storage import deliveries, todos

CLOSABLE = (Purpose.DISPATCH, Purpose.REMINDER)
TYPED_TICKS = {"✅", "✔", "☑", ":white_check_mark:", ":heavy_check_mark:", ":ballot_box_with_check:"}


def ticked(app: App, tick: Tick) -> None:
    with app.db.read() as session:
        message = deliveries.by_message(session, tick.chat, tick.message)
    if message and message.team and message.purpose in CLOSABLE:
        with app.desk(message.team) as desk:
            key = f"ticked:{message.id}:{tick.account}:{tick.stamp}"
            _close(desk, message, tick.account, key, replace(message.address, reply_to=tick.message))


def replied(desk: Desk, message: Delivery, request: Request) -> bool:
    """False when the reply says something else, or the message holds nothing open of its sender's."""
    if message.purpose not in CLOSABLE or request.sender is None or not _says_done(desk, request):
        return False
    return _close(desk, message, request.sender, f"reply:{request.key}:0", request.thread)


def _says_done(desk: Desk, request: Request) -> bool:
    if request.text.strip("\ufe0f ") in TYPED_TICKS:
        return True
    command = read_command(replace(request, addressed=True), desk.team, desk.roster)
    return command is not None and command.verb is Verb.DONE and command.incomplete


def _close(desk: Desk, message: Delivery, account: str, key: str, thread: Address) -> bool:
    """Of several todos even the last open one is asked about: the tick may be meant for one just closed."""
    if outbox.posted(desk, key):  # heard again, perhaps after Undo
        return True
    theirs = [a for a in deliveries.assignments_of(desk.session, message.id) if desk.roster.same(a.owner, account)]
    ledger = todos.by_id(desk.session, desk.team.name, (assignment.todo for assignment in theirs))
    still = [
        a for a in theirs if (todo := ledger.get(a.todo)) and todo.is_open and desk.roster.same(todo.owner, account)
    ]
    if not still:
        return False
    if len(theirs) == 1:
        operations.close(desk, ledger[still[0].todo], Status.DONE, account)
    dispatch.post(desk, key, Purpose.CLOSING, thread, still)
    return True
