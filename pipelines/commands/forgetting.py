"""`forget me`: asks the person to confirm their erasure."""

from domain.cards import Card
from pipelines.commands.context import Asked
from pipelines.privacy import consent


def ask_to_forget(asked: Asked) -> list[Card]:
    key = f"forget:{asked.request.key}"
    consent.offer(asked.desk, key, asked.request, asked.actor, "forget_question", "forget_me", "forget_not")
    return []
