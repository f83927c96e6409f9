from dataclasses import replace

from agent.perception.conversations import group_into_conversations
from tests.agent.extractors.builtin.chat import events


def test_a_silence_ends_a_conversation_but_a_reply_rejoins_it():
    first, second, later, reply = events("ana: one", "bo: two", "...", "ana: three", "bo: four")
    elsewhere = replace(second, chat="slack:C2")
    grouped = group_into_conversations([first, second, elsewhere, later, replace(reply, reply_to=first.message)])
    assert [[event.text for event in conversation.events] for conversation in grouped] == [
        ["one", "two", "four"],
        ["two"],
        ["three"],
    ]
