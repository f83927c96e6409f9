"""A short crash drill, and proof that it can fail. docs/development/testing.md has the long one."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.drill.assistant import MOVED
from tests.drill.summary import Report, Summary
from tests.support.sample_team import ANA, LAUNCH, TOM, march


def drill(options):
    call = [sys.executable, "-m", "tests.drill", "--rounds=300", *options.split()]
    ran = subprocess.run(call, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=600, check=False)
    assert ran.stdout, ran.stderr
    return ran.returncode, json.loads(ran.stdout)


def test_the_promises_hold_through_kills_at_the_worst_moments():
    moments = "dispatch-accepted dispatch-accepted card-on-its-way after-storing issue-accepted"
    status, result = drill(f"--kills 5 --weeks 3 --seed 1 --trackers jira --aim {moments}")

    assert (status, result["breaches"]) == (0, [])
    assert result["moments"] == Counter(moments.split())
    assert result["tally"]["todos dispatched"]
    assert result["tally"]["requests to confirm"]
    assert result["tally"]["issues in jira"]


def test_a_file_arrives_once_though_the_bot_dies_while_sending_it():
    status, result = drill("--kills 2 --weeks 0 --seed 1 --trackers --aim file-accepted")

    assert (status, result["breaches"]) == (0, [])
    assert result["moments"] == {"file-accepted": 2}
    assert result["tally"]["files sent"] >= 2


def test_a_bot_that_sends_again_without_looking_is_caught():
    status, result = drill("--kills 1 --weeks 0 --seed 1 --trackers --aim card-accepted --without looking-first")

    assert status == 1
    assert any(breach.startswith("duplicate") for breach in result["breaches"])


def test_the_summary_on_disk_adds_up_drills_and_tells_judged_kills_from_the_rest(tmp_path):
    summary = Summary(7, tmp_path / "summary.json")
    summary.add(Report(7000, {"random": 1}))
    summary.add(Report(7001, {"random": 2}))
    summary.add(Report(7000, {"random": 1, "fetching": 2}, {"reminders": 4}, ["duplicate"], is_judged=True))

    written = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))
    assert (written["drills"], written["kills"], written["kills judged"]) == (2, 5, 3)
    assert (written["moments"], written["tally"]) == ({"random": 3, "fetching": 2}, {"reminders": 4})
    assert written["breaches"] == ["duplicate (seed 7000)"]


def test_the_verdict_knows_the_bots_reply_to_a_move_in_words(team):
    team.add_todo("Send invoice 104", TOM, due=march(12))
    team.press(team.ask(ANA, "push invoice 104 back by a week"), "Confirm", ANA)
    assert [todo for post in team.posts_in(LAUNCH) for todo in MOVED.findall(post.text)] == ["T-1"]


def test_a_direct_reminder_comes_once_and_an_absence_holds_though_the_bot_dies():
    status, result = drill("--reminders --kills 1 --aim direct-accepted")

    assert (status, result["breaches"]) == (0, [])
    assert result["moments"] == {"direct-accepted": 1}
    # The same kill may catch the other team's message on its way. That one is left uncertain, and is not repeated.
    direct, in_groups, notices = result["tally"].values()
    assert {direct, in_groups, notices} <= {1, 2}
