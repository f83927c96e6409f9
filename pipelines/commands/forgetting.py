"""`forget me`: asks the person to confirm their erasure."""

from domain.cards import Card
from pipelines.commands.context import CommandContext
from pipelines.privacy import consent


def ask_to_forget(context: CommandContext) -> list[Card]:
    key = f"forget:{context.request.key}"
    consent.post_question(context.tx, key, context.request, context.actor, "forget_question", "forget_me", "forget_not")
    return []
