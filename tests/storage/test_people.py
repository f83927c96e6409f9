import pytest

from domain.people import Person
from domain.teams import Team
from storage import people

pytestmark = pytest.mark.both_databases


def test_a_person_met_again_has_the_new_name_and_every_alias(session):
    people.save(session, "a", [Person(("slack:U1",), "Ana", ("ana",), timezone="Europe/Madrid")])
    people.save(session, "a", [Person(("slack:U1",), "Ana Ruiz", ("aruiz",))])

    assert list(people.roster(session, Team("a"))) == [
        Person(("slack:U1",), "Ana Ruiz", ("ana", "aruiz"), timezone="Europe/Madrid")
    ]
    assert list(people.roster(session, Team("b"))) == []


def test_accounts_linked_in_the_config_are_one_person(session):
    people.save(session, "a", [Person(("slack:U1",), "Ana Ruiz", left=True), Person(("telegram:42",), "安娜")])
    (ana,) = people.roster(session, Team("a", people=(Person(("slack:U1", "telegram:42"), ""),)))

    assert (ana.name, ana.aliases, ana.left) == ("Ana Ruiz", ("安娜",), False)
