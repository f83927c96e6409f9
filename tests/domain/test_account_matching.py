"""Who is who. The people are invented."""

from random import Random

import pytest

from domain.account_matching import propose_matches
from domain.people import Person, hash_email
from domain.trackers import Member


def person(name, *aliases, email="", number=1, **fields):
    return Person((f"slack:U{number}",), name, aliases, email_hash=hash_email(email), **fields)


def member(name, handle="someone", email=""):
    return Member(f"github:{handle}", name, handle, email)


def verdicts(people, members):
    return [(match.clue, match.is_sure) for match in propose_matches(people, members)]


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (person("Ana", email="ana@example.com"), member("A. Ruiz", email="Ana@Example.com"), ("e-mail", True)),
        (person("José Núñez"), member("jose  nunez"), ("name", True)),
        (person("王小明"), member("王小明"), ("name", True)),
        (person("小王"), member("小王"), ("name", False)),
        (person("Ana"), member("Ana"), ("name", False)),
        (person("Ana R."), member("Ana R."), ("name", False)),
        (person("Wei Li"), member("Li Wei"), ("name", False)),
        (person("Ana Ruiz", email="ana@example.com"), member("Ana Ruiz", email="a@example.org"), ("name", False)),
        (person("Ana Ruiz", "ana.r"), member("ana-r", "ana-r"), ("handle", False)),
        (person("Ana Ruiz"), member("anaruiz", "anaruiz"), ("handle", False)),
        (person("Ana"), member("Ana Ruiz"), ("first name", False)),
        (person("Ana Costa"), member("Ana Ruiz"), None),
        (person("🙂"), member("🙃"), None),
        (person("Ana Ruiz", left=True), member("Ana Ruiz"), None),
        (person("Ana Ruiz", tracker_accounts=("github:other",)), member("Ana Ruiz"), None),
    ],
)
def test_only_an_address_or_a_full_name_makes_a_match_sure(ours, theirs, expected):
    assert verdicts([ours], [theirs]) == ([expected] if expected else [])


def test_a_namesake_on_either_side_makes_a_name_doubtful_even_if_the_namesake_is_taken():
    ana, there = person("Ana Ruiz"), member("Ana Ruiz")
    assert verdicts([ana], [there, member("Ana Ruiz", "other")]) == [("name", False)] * 2
    assert verdicts([ana, person("Ana Ruiz", number=2, tracker_accounts=("github:x",))], [there]) == [("name", False)]


def test_nobody_has_a_sure_match_and_another():
    random, names, sure_matches = Random(1), ["Ana Ruiz", "Ana", "Tom Becker", "Bo Lind", "Li Wei"], 0
    emails = ["", "", "a@example.com", "b@example.com"]
    for _ in range(200):
        people = [person(random.choice(names), email=random.choice(emails), number=n) for n in range(4)]
        members = [member(random.choice(names), f"m{n}", random.choice(emails)) for n in range(4)]
        matches = propose_matches(people, members)
        for sure in (match for match in matches if match.is_sure):
            sure_matches += 1
            assert [m for m in matches if m.person == sure.person or m.member == sure.member] == [sure]
    assert sure_matches > 50
