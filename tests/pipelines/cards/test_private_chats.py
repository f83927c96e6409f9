"""The warning that words from a private chat would reach another."""

from domain.events import Chat
from storage import chats
from tests.support.changes import new_todo, weak
from tests.support.sample_team import ANA, DESIGN, FINANCE, LAUNCH, PRIYA, TOM


def test_each_private_chat_is_warned_of_once_and_its_other_items_are_marked(team):
    team.configure_person(PRIYA, group=FINANCE)
    speakers = [(PRIYA, LAUNCH), (PRIYA, LAUNCH), (TOM, LAUNCH), (PRIYA, DESIGN), (PRIYA, LAUNCH), (PRIYA, LAUNCH)]
    things = ("budget", "contract", "slides", "invoice", "survey", "permit")
    *sure, unsure = (
        new_todo(team.say(who, f"I'll send the {thing}", chat=chat), f"Send the {thing}")
        for (who, chat), thing in zip(speakers, things, strict=True)
    )
    with team.db.write() as session:
        for chat in (LAUNCH, DESIGN):
            chats.save(session, team.config.name, Chat(chat, team.names[chat], private=True))
    card = team.digest(*sure, suggestions=[weak(unsure)])

    def flagged():
        """The warning of each item that has one, and the id of each that is only marked."""
        return [
            block.text.splitlines()[-1] if "⚠" in block.text else block.tag
            for block in card.card.blocks
            if "⚠" in block.text or "🔒" in block.text
        ]

    assert flagged() == [
        "⚠ From the private chat launch: finance would see this title, and 2 more marked 🔒.",
        "T-2",
        "⚠ From the private chat design: finance would see this title.",
        "T-5",
    ]
    team.ask(ANA, "drop 1 4", under=card)
    assert flagged() == [
        "⚠ From the private chat launch: finance would see this title, and 1 more marked 🔒.",
        "T-5",
    ]
    team.press(card, "Possibly (1) ›", ANA)
    assert flagged() == ["⚠ From the private chat launch: finance would see this title."]
