import pytest

from config.teams_file import load_teams
from domain.errors import InputError
from domain.trackers import TrackerSettings

GITHUB = 'kind = "github"\nproject = "acme/launch"'


@pytest.fixture
def load(tmp_path):
    def load(tracker, accounts='"slack:U01"'):
        path = tmp_path / "weekloop.toml"
        person = f'[[person]]\nid = "ana"\naccounts = [{accounts}]'
        path.write_text(f'[[team]]\nname = "launch"\napprovers = "ana"\n[team.tracker]\n{tracker}\n{person}')
        return load_teams(path)[0]

    return load


def test_a_kind_and_a_project_are_enough(load):
    assert load(GITHUB).tracker == TrackerSettings("github", "acme/launch")


def test_every_key_is_read(load):
    team = load('kind = "Jira"\nproject = "eng"\nurl = "https://acme.example/"\nsend = "picked"\nquotations = true')
    assert team.tracker == TrackerSettings("jira", "ENG", "https://acme.example", only_picked=True, quotations=True)


def test_a_tracker_account_is_neither_an_id_nor_an_approver(load):
    team = load(GITHUB, '"GitHub:@Ana-R", "slack:U01", "jira:712020:0a-1b"')
    [ana] = team.people
    assert (ana.id, ana.accounts, team.approvers) == ("slack:U01", ("slack:U01",), ("slack:U01",))
    assert ana.tracker_accounts == ("github:ana-r", "jira:712020:0a-1b")
    assert load(GITHUB, '"github:ana-r"').people[0].id == "person:ana"


@pytest.mark.parametrize(
    ("tracker", "complaint"),
    [
        ('kind = "trello"\nproject = "x"', "'linear', 'github' or 'jira'"),
        ('kind = "jira"\nproject = "ENG"', "Jira needs its address"),
        ('kind = "github"\nproject = "launch"', "its owner and name"),
        ('kind = "linear"\nproject = "ENG-1"', "the key that its issues start with"),
        (f'{GITHUB}\nurl = "acme.example"', "is not an address"),
        (f"{GITHUB}\nquotes = true", 'Did you mean "quotations"'),
    ],
)
def test_a_mistake_is_named_with_its_fix(load, tracker, complaint):
    with pytest.raises(InputError, match=complaint):
        load(tracker)
