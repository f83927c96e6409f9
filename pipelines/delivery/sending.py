"""Sends one chat's pending messages and edits, in order, and never sends a message twice unasked.

Only one of these jobs runs for a chat at a time. So a delivery found in `sending` is one whose
call was cut short, by a crash or a lost reply, and it is looked for before anything else is done.
"""

from datetime import timedelta
from typing import Any

import structlog

from domain.clock import TOLERANCE, is_future
from domain.deliveries import Delivery, DeliveryState
from domain.errors import ChatMovedError, PlatformError, RefusedError, ThrottledError, UnconfirmedError
from domain.events import platform_of
from domain.platforms import Platform
from pipelines.core.app import App
from pipelines.core.jobs import LONGEST_DELAY, Job
from pipelines.delivery import alerts, moved_chats, uploading
from storage import deliveries

FIRST_LOOK_SECONDS = 2
STILL_IN_FLIGHT = timedelta(seconds=20)  # until then, a post that cannot be found may yet appear
LONGEST_PAUSE_SECONDS = 60

log = structlog.get_logger()


def send(app: App, chat: str) -> None:
    while _post_next(app, chat) or _edit_next(app, chat):
        pass


def _platform(app: App, chat: str) -> Platform:
    if platform := app.platforms.get(platform_of(chat)):
        return platform
    raise RefusedError(f"There is no token for {platform_of(chat)}. Set it, and restart the bot.")


def _post_next(app: App, chat: str) -> bool:
    with app.db.read() as session:
        delivery = deliveries.next_unsent(session, chat)
    if delivery is None or delivery.not_before > app.clock():
        return False
    if delivery.state is DeliveryState.SENDING:
        _look_for(app, delivery)
        return True
    with app.db.write() as session:
        attempts = delivery.attempts + 1
        ours = deliveries.set_state(session, delivery, DeliveryState.SENDING, attempts=attempts, attempted=app.clock())
        claimed = deliveries.get(session, delivery.id)
    if ours and claimed:
        _post(app, claimed)
    return True


def _post(app: App, delivery: Delivery) -> None:
    try:
        platform = _platform(app, delivery.address.chat)
        if delivery.card.file:
            message = uploading.upload(app, platform, delivery, delivery.card.file)
        else:
            message = platform.post(delivery.address, delivery.card, delivery.key)
    except UnconfirmedError:
        _retry_later(app, delivery, FIRST_LOOK_SECONDS)
    except RefusedError as error:
        _record(app, delivery, DeliveryState.FAILED, error=str(error))
    except ChatMovedError as error:
        _record(app, delivery, DeliveryState.PENDING)
        moved_chats.apply_move(app, delivery.address.chat, error.new_chat)
    except PlatformError as error:
        _record(app, delivery, DeliveryState.PENDING)
        _retry_later(app, delivery, _retry_delay(delivery, error))
    else:
        _record(app, delivery, DeliveryState.SENT, message=message, shown_version=delivery.version, error=None)


def _look_for(app: App, delivery: Delivery) -> None:
    attempted = delivery.attempted or app.clock()
    if is_future(attempted, app.clock()):  # so it is not known how far back to look
        _record(app, delivery, DeliveryState.UNCERTAIN)
        return
    try:
        message = _platform(app, delivery.address.chat).find(delivery.address, delivery.key, attempted - TOLERANCE)
    except (UnconfirmedError, RefusedError, ChatMovedError):
        _record(app, delivery, DeliveryState.UNCERTAIN)
    except PlatformError as error:
        _retry_later(app, delivery, _retry_delay(delivery, error))
    else:
        wait = (attempted + STILL_IN_FLIGHT - app.clock()).total_seconds()
        if message:
            _record(app, delivery, DeliveryState.SENT, message=message)
        elif wait > 0:
            _retry_later(app, delivery, wait)
        elif delivery.card.file:  # Slack shows a file only once it has scanned it, which may take any time
            _record(app, delivery, DeliveryState.UNCERTAIN)
        else:
            _record(app, delivery, DeliveryState.PENDING)


def _edit_next(app: App, chat: str) -> bool:
    with app.db.read() as session:
        delivery = deliveries.next_outdated(session, chat, app.clock())
    if delivery is None or delivery.message is None:
        return False
    try:
        _platform(app, chat).edit(delivery.address, delivery.message, delivery.card)
    except (RefusedError, ChatMovedError) as error:
        log.warning("edit_refused", delivery=delivery.id, error=str(error))  # the decision behind it stands
        if delivery.team:
            with app.transaction(delivery.team) as tx:
                alerts.report_uneditable(tx, delivery)
    except PlatformError as error:
        _retry_later(app, delivery, _retry_delay(delivery, error))  # an edit is safe to repeat
        return False
    with app.db.write() as session:
        deliveries.set_columns(session, delivery, shown_version=delivery.version)
    return True


def _retry_delay(delivery: Delivery, error: PlatformError) -> float:
    if isinstance(error, ThrottledError):
        return error.seconds
    return min(1 << min(delivery.attempts, 6), LONGEST_PAUSE_SECONDS)


def _retry_later(app: App, delivery: Delivery, seconds: float) -> None:
    """Queue the chat's next attempt after a delay. Nothing sleeps, so other chats go on meanwhile."""
    seconds = min(seconds, LONGEST_DELAY.total_seconds())
    with app.db.write() as session:
        deliveries.set_columns(session, delivery, not_before=app.clock() + timedelta(seconds=seconds))
        app.jobs.enqueue(session, Job.SEND, delivery.address.chat, delay=seconds + 0.05)


def _record(app: App, delivery: Delivery, state: DeliveryState, **columns: Any) -> None:
    log.info("delivery", delivery=delivery.id, purpose=delivery.purpose.value, state=state.value)
    if delivery.team is None or state is DeliveryState.PENDING:
        with app.db.write() as session:
            deliveries.set_state(session, delivery, state, **columns)
        return
    with app.transaction(delivery.team) as tx:
        if deliveries.set_state(tx.session, delivery, state, **columns):
            alerts.report(tx, delivery.id)
        elif message := columns.get("message"):  # a second process took the call for lost while it was under way
            alerts.mark_arrived(tx, delivery.id, message)
