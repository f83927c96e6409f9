"""Handles Slack's "Track as todo" shortcut, which does what `track this` does without a message in the chat."""

from config.catalogue import Catalogue
from domain.errors import DeclinedError
from domain.platforms import Heard, Outcome
from domain.requests import Request
from pipelines.commands.route import run_command
from pipelines.core.app import App
from pipelines.ingest.admission import Admission
from pipelines.todos import unmatched_owners
from storage import chats


def track(app: App, account: str, chat: str, heard: Heard | None) -> Outcome:
    teams = app.directory.watching(chat) or app.directory.taking_commands(chat)
    if not teams:
        return Outcome(Catalogue("en")("track_elsewhere"))
    try:
        with app.transaction(teams[0]) as tx:
            if heard is None or not (kept := Admission(tx).admitted([heard.event])):
                raise tx.decline("nothing_to_track")
            chats.save(tx.session, tx.team.name, heard.chat)
            unmatched_owners.store_people(tx, heard.people)
            cards = run_command(tx, Request(heard.chat, kept[0], account, "track this", parent=kept[0]))
            return Outcome("\n".join(card.text for card in cards or ()))
    except DeclinedError as refusal:
        return Outcome(str(refusal))
