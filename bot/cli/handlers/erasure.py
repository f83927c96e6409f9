"""Runs `weekloop erase`."""

from bot.cli.terminal.screen import Screen
from bot.output.text import counted
from domain.errors import InputError
from domain.people import UNMATCHED, Person
from pipelines.core.app import TERMINAL, App
from pipelines.privacy import erasure, tracker_data


def erase_person(app: App, person: Person, *, yes: bool) -> None:
    screen, named = Screen(), _with_accounts(person)
    if issues := tracker_data.issues_of(app, person.accounts):
        screen.say("An erasure does not reach the tracker. These issues may name them or repeat their words:")
    for issue in issues:
        key = issue.key or "Perhaps one that was never confirmed"
        screen.say(f"  {key}, for {issue.todo.id}  {issue.url}".rstrip())
    if not yes and not screen.interactive:
        raise InputError(f"Nothing was erased. To erase {named} for good, add --yes.")
    if not yes and not screen.confirm(f"Erase all messages of {named} for good? [y/N]"):
        screen.say("Nothing was erased.")
        return
    with screen.progress("Erasing"):
        count = erasure.erase(app, person.accounts, TERMINAL)
    screen.say(f"Erased {counted(count, 'message')} of {named}, who is no longer read.")
    screen.say("Approved todos stay, without the quotations. Backups and exports still hold the messages.")


def resume_reading(app: App, person: Person) -> None:
    named, resumed = _with_accounts(person), erasure.resume_reading(app, person.accounts, TERMINAL)
    Screen().say(f"New messages of {named} are read again." if resumed else f"{named} is being read already.")


def _with_accounts(person: Person) -> str:
    accounts = "known by name only" if person.id.startswith(UNMATCHED) else ", ".join(person.accounts)
    return f"{person.name} ({accounts})"
