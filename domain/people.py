"""The people of a team, each with their accounts on one or more platforms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256

from domain.working_hours import WorkingHours

UNMATCHED = "unmet:"  # with a name, it stands in for the account of an imported owner or a quoted stranger
EVERYONE = "everyone"  # stands in for a chat's members among owners, until they have been looked up
MAX_GROUP = 50  # owners of one todo


@dataclass(frozen=True, slots=True)
class Person:
    accounts: tuple[str, ...]  # never empty
    name: str
    aliases: tuple[str, ...] = ()  # handles (without the @), display names, nicknames
    group: str | None = None  # where their todos go; by default, where each was raised
    timezone: str | None = None
    left: bool = False
    working_hours: WorkingHours | None = None  # by default, the team's
    country: str | None = None  # as a Team's
    tracker_accounts: tuple[str, ...] = ()  # such as "github:ana-r"; apart from `accounts`, since they are in no chat
    email_hash: str = ""  # to recognise them in a tracker; the address itself is not stored
    group_topic: str | None = None  # if their group is a forum

    @property
    def id(self) -> str:
        return self.accounts[0]

    def account_on(self, platform: str) -> str | None:
        return next((account for account in self.accounts if account.startswith(f"{platform}:")), None)

    def tracker_account(self, kind: str) -> str | None:
        return next((account for account in self.tracker_accounts if account.startswith(f"{kind}:")), None)


def hash_email(address: str) -> str:
    """Empty for an empty address."""
    return sha256(address.strip().lower().encode(errors="replace")).hexdigest()[:32] if address else ""


class Roster:
    """A team's people, found by any of their accounts."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self._people = tuple(people)
        self._by_account = {account: person for person in self._people for account in person.accounts}

    def __iter__(self) -> Iterator[Person]:
        return iter(self._people)

    def get(self, account: str | None) -> Person | None:
        return self._by_account.get(account) if account else None

    @property
    def tracker_accounts(self) -> dict[str, str]:
        """Each account in a tracker, with its person's id."""
        return {account: person.id for person in self._people for account in person.tracker_accounts}

    def with_tracker_account(self, account: str | None) -> Person | None:
        return next((person for person in self._people if account in person.tracker_accounts), None)

    def id_of(self, account: str | None) -> str | None:
        person = self.get(account)
        return person.id if person else account

    def accounts_of(self, account: str) -> tuple[str, ...]:
        person = self.get(account)
        return person.accounts if person else (account,)

    def name_of(self, account: str | None) -> str | None:
        person = self.get(account)
        if person is None and account and account.startswith(UNMATCHED):
            return account.removeprefix(UNMATCHED)
        return person.name if person else None

    def among(self, account: str | None, accounts: Iterable[str]) -> bool:
        """Whether this person holds one of the accounts, such as a todo's `owners`."""
        return any(self.same(account, other) for other in accounts)

    def names_of(self, accounts: Iterable[str]) -> list[str]:
        """The name of each person once, even if two of the accounts have been linked."""
        return list(filter(None, map(self.name_of, dict.fromkeys(map(self.id_of, accounts)))))

    def same(self, one: str | None, other: str | None) -> bool:
        return one is not None and self.id_of(one) == self.id_of(other)
