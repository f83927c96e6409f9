"""`weekloop init --tracker`, with its answers given in this process. The people are invented."""

import stat
from functools import partial
from pathlib import Path

import pytest

from bot.cli.setup.config_editor import save_tracker
from bot.cli.setup.prompts import Prompts
from bot.cli.setup.tokens import save_token
from bot.cli.terminal.screen import Screen
from config.teams_file import load_teams
from domain.people import Person
from domain.teams import Team
from domain.trackers import TrackerSettings
from storage import people, teams
from storage.database import Database
from tests.support.trackers.fixtures import KINDS, server_class

CONFIG = Path("weekloop.toml")
MINE = """\
# Ours. Do not lose this.
[[team]]
name = "launch"   # as in the database
approvers = ["ana"]

# The people
[[person]]
id = "ana"
name = "Ana Ruiz"
accounts = ["slack:U01"]  # work

[[person]]
id = "tom"
name = "Tom"
accounts = "slack:U02"

[[person]]
id = "wei"
name = "陈伟"
"""


@pytest.fixture
def init(answering):
    return partial(answering, "--tracker")


@pytest.fixture
def github():
    with server_class("github")() as server:
        yield server


def connecting(server):
    return [("Which tracker?", server.settings.kind), ("address", server.settings.url), *server.variables.items()]


@pytest.mark.parametrize("kind", KINDS)
def test_a_tracker_and_the_agreed_accounts_are_added_to_a_config_that_keeps_the_rest(init, weekloop, kind):
    CONFIG.write_text(MINE)
    CONFIG.chmod(0o640)
    with server_class(kind)() as server:
        ana, wei = server.add_member("Ana Ruiz", "ana-r"), server.add_member("Wei Chen", "wchen")
        server.add_member("Tom Becker", "tom-b")
        opening, (*_, (variable, token)) = connecting(server), server.variables.items()
        shown = init(
            *opening[:-1],
            (variable, token[:-4] + "0000"),
            *opening[2:],
            ("Where should issues go?", "acme/nothing" if kind == "github" else "NOTHING"),
            ("Where should issues go?", server.settings.project),
            ("Send every approved todo?", ""),
            ("Is that right?", ""),
            ("Tom (slack:U02) is Tom Becker", ""),
            ("Which is Tom?", ""),
            ("Which is 陈伟?", "wei chen"),
        )
        doctor = weekloop("doctor").out
        assert {server.operation_of(request) for request in server.requests} == {"read"}
    [team] = load_teams(CONFIG)
    assert team.tracker == server.settings
    assert [person.tracker_accounts for person in team.people] == [(ana,), (), (wei,)]
    assert [line for line in MINE.splitlines() if line not in CONFIG.read_text()] == [
        'accounts = ["slack:U01"]  # work'
    ]
    assert "# work" in CONFIG.read_text()
    assert "\n\n# The people\n[[person]]" in CONFIG.read_text()
    assert stat.S_IMODE(CONFIG.stat().st_mode) == 0o640
    assert f"{variable}={token}" in Path(".env").read_text()
    assert token[:-4] not in shown + doctor + CONFIG.read_text()
    assert f"ok    launch: {server.settings.title} {server.settings.project}" in doctor
    assert "Tom has none" in doctor
    assert "Ana Ruiz has none" not in doctor


@pytest.mark.parametrize(("typed", "is_warned"), [("ana@example.com", False), ("bo@example.com", True)])
def test_the_environment_is_warned_of_only_if_it_has_another_value(monkeypatch, capsys, typed, is_warned):
    monkeypatch.setenv("JIRA_EMAIL", "ana@example.com")
    save_token(Prompts(Screen()), "JIRA_EMAIL", typed)
    assert ("another JIRA_EMAIL" in capsys.readouterr().err) == is_warned


def test_a_public_project_needs_a_yes_and_stopping_leaves_the_config(init, github):
    CONFIG.write_text(MINE)
    github.repositories[0].private = False
    shown = init(*connecting(github), ("Where", "acme/launch"), ("acme/launch is public", ""), status=1)
    assert "PUBLIC" in shown
    assert CONFIG.read_text() == MINE


def test_a_team_known_only_from_exports_gets_a_config_with_its_name_and_zone(init, github, database_url):
    database = Database(database_url)
    with database.write() as session:
        teams.save(session, Team("exports", timezone="Asia/Shanghai")).last_todo = 1
        people.save(session, "exports", [Person(("slack:U1",), "Ana Ruiz"), Person(("slack:U2",), "Bo Lind")])
    database.close()
    ana, _ = github.add_member("Ana Ruiz", "ana-r"), github.add_member("Bo Lind", "bo")
    project = [("Where", "acme/launch"), ("Send every", "n")]
    init(*connecting(github), *project, ("Is that right?", "n"), ("Ana Ruiz", "y"), ("Bo Lind", "n"))
    [team] = load_teams(CONFIG)
    assert (team.name, team.timezone, team.tracker.only_picked) == ("exports", "Asia/Shanghai", True)
    assert [(person.id, person.tracker_accounts) for person in team.people] == [("slack:U1", (ana,)), ("slack:U2", ())]


@pytest.mark.parametrize(
    "text",
    [
        '[[team]]\nname = "a"\n[[person]]\nid = "bo"\n[[team]]\nname = "b"',
        '[[Team]]\r\nName = "a"\r\n[Team.Tracker]\r\nKind = "jira"\r\nproject = "X"\r\nURL = "https://a.example"\r\n',
        'team = [{name = "a"}, {name = "b"}]\nperson = [{id = "bo"}]',
    ],
)
def test_any_valid_layout_of_the_config_is_edited_in_place(text):
    CONFIG.write_bytes(text.encode())
    (first, *others), tracker = load_teams(CONFIG), TrackerSettings("github", "acme/launch")
    save_tracker(CONFIG, first, tracker, {Person(("slack:U7",), 'Bo "B" Lind'): "github:bo"})
    after = load_teams(CONFIG)
    assert [team.tracker for team in after] == [tracker, *(None for _ in others)]
    assert after[0].people[-1] == Person(("slack:U7",), 'Bo "B" Lind', tracker_accounts=("github:bo",))
    assert (b"\r\n" in CONFIG.read_bytes()) == ("\r\n" in text)
