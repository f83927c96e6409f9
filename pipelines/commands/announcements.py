"""The reply to a command that the approvers have to hear of, such as a pause of the digest."""

from domain.cards import Card
from pipelines.cards.view import notice
from pipelines.commands.context import CommandContext
from pipelines.core import outbox


def announce(context: CommandContext, key: str, act: str, **values: object) -> list[Card]:
    """Log `act`, and return the catalogue's message `key` as the reply. The review chat gets it too."""
    context.tx.audit(context.actor, act)
    card = notice(context.tx.say(key, **values))
    if not context.visibility.sees_all:
        outbox.tell_approvers(context.tx, f"{key}:{context.request.key}", card)
    return [card]
