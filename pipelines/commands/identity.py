"""The command `id`, which shows a chat's and a person's ids for the config. It alone is answered in any chat."""

from config.catalogue import Catalogue
from domain.cards import Block, Card, Span
from domain.requests import Request
from pipelines.commands.context import CommandContext


def asks_for_ids(text: str) -> bool:
    return text.strip(" /?？.。").casefold() in ("id", "ids")


def show_ids(context: CommandContext) -> list[Card]:
    return [ids_card(context.tx.say, context.request)]


def ids_card(say: Catalogue, request: Request) -> Card:
    topic = request.thread.place if request.thread.topic else None
    ids = {"this_chat": request.chat.id, "this_topic": topic, "you_are": request.sender}
    return Card((Block(tuple((Span(say(key)), Span(name, "code")) for key, name in ids.items() if name)),))
