"""A delivery is one outgoing message. Its states keep it from being sent twice."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from domain.cards import Card
from domain.platforms import Address


class DeliveryState(StrEnum):
    PENDING = "pending"
    SENDING = "sending"  # recorded before the call, so that a crash is noticed
    SENT = "sent"
    UNCERTAIN = "uncertain"
    FAILED = "failed"
    PREVIEWED = "previewed"


DELIVERY_TRANSITIONS: Mapping[DeliveryState, set[DeliveryState]] = {
    DeliveryState.PENDING: {DeliveryState.SENDING},
    DeliveryState.SENDING: {DeliveryState.SENT, DeliveryState.PENDING, DeliveryState.UNCERTAIN, DeliveryState.FAILED},
    # Only a person leads a delivery out of these two.
    DeliveryState.UNCERTAIN: {DeliveryState.SENT, DeliveryState.PENDING},
    DeliveryState.FAILED: {DeliveryState.PENDING},
}


class Purpose(StrEnum):
    DIGEST = "digest"
    DISPATCH = "dispatch"
    REMINDER = "reminder"
    CLOSING = "closing"  # the answer to a tick or a "done": Undo, or the question which todo is meant
    HOME = "home"  # never sent: it holds the todos on a person's home page
    NOTICE = "notice"
    GROUP_NOTICE = "group_notice"  # words that a person has the bot send to a group, and the card that approves them
    REPLY = "reply"
    PROMPT = "prompt"  # a form's question, where there are no modals
    FILE = "file"
    ALERT = "alert"  # about another delivery


@dataclass(frozen=True, slots=True)
class Delivery:
    id: int
    team: str | None  # None for an answer to `id` in a chat of no team
    key: str  # posting under the same key again does nothing
    purpose: Purpose
    address: Address
    card: Card
    state: DeliveryState
    message: str | None
    error: str | None
    proposal: int | None
    page: int
    version: int  # of the card; an edit is owed while the platform shows an older one
    attempts: int
    attempted: datetime | None
    not_before: datetime


class Reason(StrEnum):
    """Why a todo is in a dispatch."""

    NEW = "new"
    CHANGED = "changed"
    OVERDUE = "overdue"
    REMINDED = "reminded"  # nothing about it is new
    REMINDER = "reminder"


@dataclass(frozen=True, slots=True)
class Assignment:
    """One todo as it was sent to its owner."""

    todo: str
    owner: str
    reason: Reason
