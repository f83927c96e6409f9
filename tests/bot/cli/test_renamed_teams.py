"""A team whose name changes in the config."""

from dataclasses import replace

import pytest
import sqlalchemy as sa

from bot.cli.setup import doctor
from bot.service.serving import serving
from config.teams_file import load_teams
from domain.deliveries import DeliveryState
from domain.errors import InputError
from pipelines.inbox import pulling
from storage import deliveries, skipped_messages
from storage.schema import metadata
from tests.support.sample_team import ANA, LAUNCH, PRIYA, REVIEW, TEAM, TOM
from tests.support.trackers.fixtures import only_on, sync

FIX = "weekloop db rename-team launch liftoff"


@pytest.fixture
def renamed(tmp_path):
    path = tmp_path / "renamed.toml"
    path.write_text(f'[[team]]\nname = "liftoff"\nwatch = "{LAUNCH}"\napprovers = "{ANA}"\n')
    return path


def test_nothing_runs_under_the_new_name_until_the_old_team_is_dealt_with(team, weekloop, renamed, database_url):
    team.add_todo("Book the venue", TOM)
    configured = load_teams(renamed)
    for command in ("todos", "digest", "recap"):
        ran = weekloop(command, "--config", renamed)
        assert (ran.status, FIX in ran.err) == (2, True)
    with pytest.raises(InputError, match=FIX), serving(team.app, None, configured):
        pass
    [check] = doctor.team_names(doctor.Setup(team.app.settings, configured, database_url))
    assert FIX in check.fix

    assert weekloop("db", "retire-team", "launch").status == 0
    assert weekloop("todos", "--config", renamed, "--format", "json").todos("id") == []
    assert weekloop("todos", "--team", "launch", "--format", "json").todos("id") == [("T-1",)]


@only_on("github")
def test_a_rename_is_also_recognised_by_the_same_tracker(team, tracker, weekloop, renamed):
    project = f'kind = "github"\nproject = "{tracker.settings.project}"\nurl = "{tracker.settings.url}"'
    renamed.write_text(f'[[team]]\nname = "liftoff"\n[team.tracker]\n{project}\n')
    assert FIX in weekloop("sync", "--yes", "--config", renamed).err


@only_on("github")
def test_a_renamed_team_goes_on_where_it_was(team, tracker, weekloop):
    pulling.pull(team.app, LAUNCH)
    promise = team.say(TOM, "I'll book the venue by Friday.")
    team.press(team.digest(), "Approve all", ANA)
    team.say(PRIYA, "I'll send the budget by Friday.")
    waiting, before = team.digest(), len(team.posts)

    assert weekloop("db", "rename-team", "launch", "liftoff").status == 0
    team.serve(replace(team.config, name="liftoff"))

    with team.db.read() as session:
        for table in metadata().sorted_tables:
            rows = session.connection().execute(sa.text(f"SELECT * FROM {table.name}"))
            kept = [value for row in rows for value in map(str, row)]
            assert not [v for v in kept if v == "launch" or '"team":"launch"' in v or v.startswith("launch:")], (
                table.name
            )
    pulling.pull(team.app, LAUNCH)
    team.redeliver(promise)
    sync(team)
    assert team.posts[before:] == []
    team.press(waiting, "Approve all", ANA)
    assert [todo.issue.key for todo in team.ledger().values()] == [issue.key for issue in tracker.issues()]
    assert len(tracker.issues()) == 2
    assert "I'll book the venue" in team.ask(ANA, "search venue", chat=REVIEW).text


def test_a_rename_that_could_lose_or_double_something_is_refused(team, weekloop):
    team.serve(TEAM, replace(TEAM, name="sales"))
    assert "no team" in weekloop("db", "rename-team", "lunch", "liftoff").err
    assert "data of its own" in weekloop("db", "rename-team", "launch", "sales").err
    card = team.propose(("Book the venue", TOM, None))
    with team.db.write() as session:
        deliveries.set_columns(session, deliveries.by_key(session, card.key), state=DeliveryState.SENDING)
    assert "while it sent a message" in weekloop("db", "rename-team", "launch", "liftoff").err


def test_a_renamed_team_still_reports_the_messages_that_were_skipped(team, weekloop):
    with team.app.db.write() as session:
        skipped_messages.add(session, "launch", f"{LAUNCH}/1")
    assert weekloop("db", "rename-team", "launch", "liftoff").status == 0
    with team.app.db.read() as session:
        assert [skipped_messages.count_unreported(session, name) for name in ("launch", "liftoff")] == [0, 1]
