"""What a digest tells of the buttons and commands since the last one."""

from tests.support.sample_team import ANA, PRIYA, TOM, march


def test_a_digest_tells_once_of_the_net_effect(team):
    sent = team.dispatch(*((title, TOM, march(12)) for title in ("Book", "Print", "Sign", "Call", "Pack")))
    team.press(sent, "Done", TOM, todo="T-1")
    team.press(sent, "Done", TOM, todo="T-2")
    team.press(sent, "Undo", TOM, todo="T-2")
    for sender, command in ((TOM, "due T-3 Friday"), (TOM, "due T-3 March 17"), (ANA, "drop T-4")):
        team.ask(sender, command)

    assert team.digest().text.splitlines()[1:] == [
        "Already closed or moved (3)",
        "T-1 Book · done · Tom Becker",
        "T-3 Sign · due Thu 12 Mar → Tue 17 Mar · Tom Becker",
        "T-4 Call · cancelled · Ana Ruiz",
    ]
    assert "Already" not in team.digest().text
    team.ask(TOM, "reopen T-1")
    assert team.digest().text.splitlines()[2:] == ["T-1 Book · reopened · Tom Becker"]


def test_it_is_told_again_until_a_digest_is_decided_and_approved_changes_are_not(team):
    team.dispatch(("Book the venue", TOM, None), ("Send the budget", PRIYA, None))
    team.ask(TOM, "done T-1")
    team.say(PRIYA, "I sent the budget.")
    assert "T-1 Book the venue · done" in team.digest().text
    team.say(TOM, "I'll update the slides by Friday.")
    card = team.digest()
    assert "T-1 Book the venue · done" in card.text

    team.press(card, "Approve all", ANA)
    assert team.todo("T-2").status == "done"
    assert "Already" not in team.digest().text


def test_a_busy_week_is_counted_in_full(team):
    ids = [team.add_todo(f"Pack box {number}", TOM).id for number in range(45)]
    team.ask(TOM, f"done {' '.join(ids)}")
    assert "Already closed or moved (45)" in team.digest().text
