"""Lays out one entry of memory, with its source and its expiry date."""

from domain.cards import Block, Span
from domain.memories import Memory
from pipelines.cards.view import View


def memory_block(view: View, memory: Memory) -> Block:
    until = view.say("memory_until", day=view.day_of(memory.expires))
    layer = (
        view.say("memory_personal", name=view.owner(memory.person))
        if memory.is_personal
        else view.say(f"memory_layer_{memory.layer}")
    )
    facts = (Span(f"{layer} · "), Span(memory.source, url=memory.link), Span(f" · {until}"))
    return Block(((Span(memory.label, "code"), Span(f" {memory.text}")), facts), tag=memory.label)
