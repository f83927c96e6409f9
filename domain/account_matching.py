"""Works out which of a tracker's members is which person in chat. A wrong assignee is worse than none."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from domain.people import Person, hash_email
from domain.trackers import Member

Clue = Literal["e-mail", "name", "handle", "first name"]


@dataclass(frozen=True, slots=True)
class Match:
    person: Person
    member: Member
    clue: Clue
    is_sure: bool  # otherwise it needs a person's yes


def propose_matches(people: Collection[Person], members: Collection[Member]) -> list[Match]:
    """Matches for those on either side who have none yet, the likeliest first. Doubtful ones may overlap."""
    taken = {account for person in people for account in person.tracker_accounts}
    kinds = {member.account.partition(":")[0] for member in members}
    taken |= {person.id for person in people if person.left or any(map(person.tracker_account, kinds))}
    found: dict[tuple[str, str], Match] = {}
    for match in sorted(_candidates(people, members), key=lambda match: not match.is_sure):
        pair = (match.person.id, match.member.account)
        if taken.isdisjoint(pair):
            found.setdefault(pair, match)
            taken.update(pair if match.is_sure else ())
    return list(found.values())


def _candidates(people: Collection[Person], members: Collection[Member]) -> Iterator[Match]:
    for person, member, is_unique in _sharing(people, members, lambda p: [p.email_hash], lambda m: [_hash_of(m)]):
        yield Match(person, member, "e-mail", is_unique)
    for person, member, is_unique in _sharing(people, members, _names, lambda m: [_name_key(m.name)]):
        yield Match(person, member, "name", is_unique and _is_surely_named_alike(person, member))
    for person, member, _ in _sharing(people, members, _person_handles, _member_handles):
        yield Match(person, member, "handle", is_sure=False)
    for person, member, is_unique in _sharing(people, members, _first_name, _first_name):
        if is_unique and not (_is_full_name(person.name) and _is_full_name(member.name)):
            yield Match(person, member, "first name", is_sure=False)


def _sharing(
    people: Iterable[Person],
    members: Iterable[Member],
    person_keys: Callable[[Person], Sequence[str]],
    member_keys: Callable[[Member], Sequence[str]],
) -> Iterator[tuple[Person, Member, bool]]:
    """Each pair with a key in common, and whether nobody else on either side has that key."""
    holders: dict[str, tuple[list[Person], list[Member]]] = defaultdict(lambda: ([], []))
    for person in people:
        for key in dict.fromkeys(filter(None, person_keys(person))):
            holders[key][0].append(person)
    for member in members:
        for key in dict.fromkeys(filter(None, member_keys(member))):
            holders[key][1].append(member)
    for ours, theirs in holders.values():
        yield from ((person, member, len(ours) == len(theirs) == 1) for person in ours for member in theirs)


def _is_surely_named_alike(person: Person, member: Member) -> bool:
    """Whether their own full names are the same, word for word, and no e-mail address says otherwise."""
    emails = {person.email_hash, _hash_of(member)} - {""}
    return _is_full_name(person.name) and _words(person.name) == _words(member.name) and len(emails) < 2


def _is_full_name(name: str) -> bool:
    """Two words that are not initials, or three Chinese characters: two are as often a nickname."""
    return sum(len(word) > 1 for word in name.replace(".", "").split()) > 1 or bool(re.fullmatch("[一-鿿]{3,4}", name))


def _hash_of(member: Member) -> str:
    return hash_email(member.email)


def _words(text: str) -> list[str]:
    """In lower case and without accents."""
    letters = (letter for letter in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", "".join(letters))


def _name_key(name: str) -> str:
    return " ".join(sorted(_words(name)))


def _names(person: Person) -> list[str]:
    return [_name_key(name) for name in (person.name, *filter(_is_full_name, person.aliases))]


def _person_handles(person: Person) -> list[str]:
    return ["".join(_words(name)) for name in (person.name, *person.aliases)]


def _member_handles(member: Member) -> list[str]:
    return ["".join(_words(name)) for name in (member.handle, member.email.partition("@")[0], member.name)]


def _first_name(somebody: Person | Member) -> list[str]:
    return _words(somebody.name)[:1]
