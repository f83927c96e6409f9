"""weekloop chat, typed into as a new user would."""

from pathlib import Path
from tempfile import TemporaryFile

from tests.support.processes import Command


def test_a_week_can_be_played_from_promise_to_done():
    typed = [
        "Tom: I'll fix the login bug by Thursday",
        "/react done",
        "/react ✅ login",
        "/attach ~nowhere.png",
        "/attach screenshot",
        "/friday",
        "9",  # Approve all, but Tom is no approver
        "Ana: 1",  # Edit T-1
        *("", "priya", "", ""),
        "9",  # from before the edit
        "Ana: /reply 2 due Friday",
        "31",
        "Priya: @bot my todos",
        "@bot done T-1",
    ]
    with TemporaryFile("w+") as keyboard:
        keyboard.write("\n".join(typed))
        keyboard.seek(0)
        chat = Command(["chat"], stdin=keyboard.fileno())
        shown, errors = chat.communicate(timeout=300)

    assert chat.returncode == 0, errors
    for expected in (
        "✅ from Tom Becker",
        "Tom Becker took back ✅",
        "There is no file ~nowhere.png",
        "seen in a screenshot",
        "Only an approver",
        "/as Ana Ruiz",
        "older revision",
        "✓ T-2: due",
        "@Priya Nair",
        "Open todos of Priya Nair (1)",
        "Fix the login bug · done",
    ):
        assert expected in shown
        shown = shown.partition(expected)[2]
    assert not list(Path().iterdir())
