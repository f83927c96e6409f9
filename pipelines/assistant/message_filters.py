"""Turns the chats, people and days of a question into a filter for stored messages."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

from domain.todo_filter import Period
from pipelines.core.app import TeamTransaction
from storage.conversations import MessageFilter


def message_filter(
    tx: TeamTransaction, chats: Iterable[str], speakers: Iterable[str], period: Period | None
) -> MessageFilter:
    """What is empty does not filter. A chat counts under its former ids too, and a person under all their accounts."""
    current, period = set(map(tx.resolve_chat, chats)), period or Period()
    return MessageFilter(
        (*current, *(old for old, new in tx.moves.items() if new in current)) or None,
        [account for speaker in speakers for account in tx.roster.accounts_of(speaker)] or None,
        start_of(tx, period.first) if period.first > date.min else None,
        start_of(tx, period.last + timedelta(days=1)) if period.last < date.max else None,
    )


def start_of(tx: TeamTransaction, day: date) -> datetime:
    return tx.team.midnight(day).astimezone(UTC)
