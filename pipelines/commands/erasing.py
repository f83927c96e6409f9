"""The command `forget me`, which starts a person's erasure."""

from domain.cards import Card
from pipelines.commands.context import CommandContext
from pipelines.privacy import consent


def forget_me(context: CommandContext) -> list[Card]:
    """Ask the sender to confirm the erasure of all their messages."""
    consent.ask_to_forget(context.tx, context.request, context.actor)
    return []
