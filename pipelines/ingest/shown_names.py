"""Recognises people's words where only a name is shown: in forwards, shared messages, transcripts and screenshots."""

from collections.abc import Collection, Iterable
from functools import cached_property

from sqlmodel import Session

from agent.language.names import Names
from agent.perception.passages import person_shown_as
from domain.events import Event
from domain.people import UNMATCHED, Person, Roster
from storage import personal_data


class ShownNames:
    """Says which of some accounts a name stands for, in one team. A name that fits two people stands for neither."""

    def __init__(self, session: Session, roster: Roster, accounts: Collection[str]) -> None:
        self._session, self._roster, self._accounts = session, roster, accounts

    def account_for(self, name: str) -> str | None:
        """A member is known by any form of their name, as when todos are found. Others only by their full name."""
        if (member := person_shown_as(name, self._members)) and (account := self._account_of(member)):
            return account
        return self._by_full_name.get(plain_name(name))

    def author_of(self, event: Event) -> str | None:
        return self.account_for(event.speaker_name) if event.speaker_name and not event.speaker else None

    def among(self, names: Iterable[str]) -> set[str]:
        return set(filter(self.account_for, names))

    def _account_of(self, person: Person) -> str | None:
        return next((account for account in person.accounts if account in self._accounts), None)

    @cached_property
    def _members(self) -> Names:
        return Names(self._roster)

    @cached_property
    def _by_full_name(self) -> dict[str, str]:
        unmet = [
            Person((account,), account.removeprefix(UNMATCHED))
            for account in self._accounts
            if account.startswith(UNMATCHED)
        ]
        known = [*personal_data.everyone_configured(self._session), *personal_data.everyone_met(self._session), *unmet]
        namesakes = {plain_name(member.name) for member in self._roster if not self._account_of(member)}
        theirs = {plain_name(person.name): account for person in known if (account := self._account_of(person))}
        return {name: account for name, account in theirs.items() if name not in namesakes}


def plain_name(name: str) -> str:
    return " ".join(name.casefold().split()).removeprefix("@")
