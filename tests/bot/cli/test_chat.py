"""weekloop chat, typed into as a new user would."""

import subprocess
from pathlib import Path

from tests.support.processes import WEEKLOOP


def test_a_week_can_be_played_from_promise_to_done():
    typed = [
        "Tom: I'll fix the login bug by Thursday",
        "/attach nowhere.png",
        "/attach screenshot",
        "/friday",
        "7",  # Approve all, but Tom is no approver
        "Ana: 1",  # Edit T-1
        *("", "priya", ""),
        "7",  # from before the edit
        "16",
        "Priya: @bot my todos",
        "@bot done T-1",
    ]
    ran = subprocess.run([WEEKLOOP, "chat"], input="\n".join(typed), capture_output=True, text=True, check=True)

    shown = ran.stdout
    for expected in (
        "There is no file nowhere.png",
        "seen in a screenshot",
        "Only an approver",
        "older revision",
        "@Priya Nair",
        "Open todos of Priya Nair (1)",
        "Fix the login bug · done",
    ):
        assert expected in shown
        shown = shown.partition(expected)[2]
    assert not list(Path().iterdir())
