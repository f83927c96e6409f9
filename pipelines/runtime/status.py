"""Collects an installation's status. It holds ids, times and counts, and no chat text."""

from dataclasses import dataclass
from datetime import datetime

from domain.deliveries import Delivery, DeliveryState, Purpose
from domain.events import platform_of
from pipelines.cards.digest import caveat_text
from pipelines.core import alert_posts
from pipelines.core.app import App, TeamTransaction
from pipelines.runtime.engine import Engine
from pipelines.runtime.tracker_status import TrackerStatus, tracker_status
from pipelines.runtime.worker_monitor import running
from storage import chats, deliveries, events, proposals, runs, teams


@dataclass(frozen=True, slots=True)
class ChatStatus:
    id: str
    name: str
    last_message: datetime | None
    trouble: str | None


@dataclass(frozen=True, slots=True)
class DeliveryStatus:
    id: int
    state: str
    purpose: str
    chat: str
    error: str | None


@dataclass(frozen=True, slots=True)
class TeamStatus:
    name: str
    last_run: datetime | None  # a run reads all of the team's chats
    waiting_proposals: int
    chats: tuple[ChatStatus, ...]
    unsettled: tuple[DeliveryStatus, ...]  # uncertain or failed
    tracker: TrackerStatus | None


@dataclass(frozen=True, slots=True)
class InstallationStatus:
    processes: tuple[str, ...]
    queues: dict[str, int]  # jobs waiting or running
    deliveries: dict[str, int]
    teams: tuple[TeamStatus, ...]


def status(app: App, engine: Engine) -> InstallationStatus:
    with app.db.read() as session:
        names = [row.name for row in teams.every(session)]
        counts = deliveries.count_by_state(session)
    found = []
    for name in names:
        with app.transaction(name, write=False) as tx:
            found.append(_team(app, tx))
    return InstallationStatus(
        tuple(row.id for row in running(app)),
        engine.backlog(),
        {state.value: counts.get(state, 0) for state in DeliveryState},
        tuple(found),
    )


def _team(app: App, tx: TeamTransaction) -> TeamStatus:
    session, name, troubles = tx.session, tx.team.name, chats.troubles(tx.session)

    def chat_status(chat: str) -> ChatStatus:
        caveat = troubles.get(chat) or troubles.get(platform_of(chat))
        trouble = caveat_text(tx.view, caveat) if caveat else None
        return ChatStatus(chat, tx.view.chat(chat), events.last_time(session, name, chat), trouble)

    unsettled = [d for d in deliveries.in_state(session, name, *alert_posts.UNSETTLED) if not _went_to_the_group(tx, d)]
    return TeamStatus(
        name,
        runs.last_finished(session, name, tx.now),
        len(proposals.waiting(session, name)),
        tuple(map(chat_status, tx.team.watch or tx.view.chats)),
        tuple(DeliveryStatus(d.id, d.state.value, d.purpose.value, d.address.chat, d.error) for d in unsettled),
        tracker_status(app, tx),
    )


def _went_to_the_group(tx: TeamTransaction, delivery: Delivery) -> bool:
    """Whether it is a reminder that was refused as a direct message, which leaves nothing to settle."""
    is_direct = tx.roster.get(delivery.address.chat) is not None
    return is_direct and delivery.purpose is Purpose.REMINDER and delivery.state is DeliveryState.FAILED
