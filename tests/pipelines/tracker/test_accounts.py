"""How a person without a [[person]] table gets a tracker account."""

from domain.people import Person
from storage import people
from tests.support.sample_team import PRIYA
from tests.support.trackers.fixtures import only_on, sync

BO, OTHER_BO = "telegram:7", "telegram:8"


def meet(team, account, name):
    with team.transaction() as tx:
        people.save(tx.session, tx.team.name, [Person((account,), name)])


def accounts_of(team, account):
    with team.transaction(write=False) as tx:
        return tx.roster.get(account).tracker_accounts


@only_on("github")
def test_a_sure_match_is_made_and_kept_until_the_config_says_otherwise(team, tracker):
    bo = tracker.add_member("Bo Lind", "blind")
    tracker.add_member("Priya Nair", "priya")
    sync(team, minutes=6 * 60)
    meet(team, BO, "Bo Lind")
    sync(team)
    assert (accounts_of(team, BO), accounts_of(team, PRIYA)) == ((bo,), ())  # Priya's table names no account

    meet(team, OTHER_BO, "Bo Lind")
    sync(team)
    assert (accounts_of(team, BO), accounts_of(team, OTHER_BO)) == ((bo,), ())

    team.configure_person(PRIYA, tracker_accounts=(bo,))
    assert (accounts_of(team, BO), accounts_of(team, PRIYA)) == ((), (bo,))
