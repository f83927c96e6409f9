from datetime import date

from domain.todos import Todo
from storage import links, reminders
from tests.pipelines.privacy.planting import MARKER, plant
from tests.pipelines.privacy.two_teams import ANA, LAUNCH, PRIYA, PRIYA_ON_TELEGRAM, TOM
from tests.support.stored_text import tables_holding


def test_export_person_shows_what_is_held_in_every_team(team, weekloop):
    plant(team)

    held = weekloop("export-person", "priya", "nair").json

    launch = held["teams"]["launch"]
    assert (held["accounts"], list(held["teams"])) == ([PRIYA, PRIYA_ON_TELEGRAM], ["launch", "sales"])
    assert {f"spoken {MARKER}", f"he shared {MARKER}"} < {message["text"] for message in launch["messages"]}
    assert all(MARKER in str(launch[kind]) for kind in ("requests", "replied_to", "quotations", "memories"))
    assert [todo["title"] for todo in launch["todos_owned"]] == ["Send the budget"]
    assert "book the venue" not in str(held).lower()


def test_an_export_holds_reminders_quiet_days_and_links(team, weekloop):
    team.say(TOM, "Morning")
    with team.db.write() as session:
        todo = Todo("Book the venue", LAUNCH, team.now, id="T-7", owner=TOM, due=date(2026, 3, 12))
        reminders.record(session, "launch", todo, todo.owner, date(2026, 3, 11), 1)
        reminders.set_quiet_until(session, "launch", [TOM], date(2026, 3, 16))
        links.claim(session, "launch", TOM, "telegram:44", team.now, team.now)

    held = weekloop("export-person", TOM).json["teams"]["launch"]

    assert held["reminders"] == [{"todo": "T-7", "due": "2026-03-12", "sent_on": "2026-03-11", "snoozed": False}]
    assert held["no_reminders_before"] == "2026-03-16"
    assert [(link["other"], link["confirmed"]) for link in held["links"]] == [("telegram:44", False)]


def test_erase_guesses_nobody_and_needs_a_yes(team, weekloop):
    team.say(PRIYA, MARKER)
    refusals = {
        ("Priya Nair",): "add --yes",
        ("Priya", "--yes"): "Did you mean Priya Nair (slack:UPRIYA)?",
        ("", "--yes"): "Nobody is called",
        (PRIYA, "--yes", "--db", "mistyped.db"): "There is no database",
    }

    for arguments, fix in refusals.items():
        ran = weekloop("erase", *arguments)
        assert (ran.status, fix in ran.err) == (2, True), ran.err
    assert tables_holding(team.db, MARKER)


def test_two_people_of_one_name_have_to_be_told_apart(team, weekloop):
    team.meet(LAUNCH, "launch", {ANA: "Sam Lee", TOM: "Sam Lee"})

    assert f"Sam Lee ({TOM}) or Sam Lee ({ANA})" in weekloop("erase", "Sam Lee", "--yes").err


def test_an_erased_person_is_not_read_from_the_export_again_and_the_audit_says_who_did_what(weekloop, first_week):
    todo = weekloop("digest", first_week, "--yes", "--json").json["todos"][0]
    owner, quote = todo["owner"], todo["evidence"][0]["quote"]
    assert quote in str(weekloop("export-person", owner).json["teams"]["exports"]["messages"])

    assert "no longer read" in weekloop("erase", owner, "--yes").out
    again = weekloop("digest", first_week, "--yes", "--json")

    assert (again.json["todos"][0]["title"], again.json["todos"][0]["evidence"]) == (todo["title"], [])
    held = weekloop("export-person", owner).json
    assert (held["is_read"], held["teams"]["exports"]["messages"]) == (False, [])
    assert "read again" in weekloop("erase", owner, "--read-again").out
    acts = [entry["act"] for entry in weekloop("audit", "--json").json["entries"] if not entry["todo"]]
    assert (acts[0], "erased" in acts, acts[-1]) == ("approved", True, "read_again")
    assert f"person: {owner}" in weekloop("audit").out
    assert weekloop("audit", "--since", "2999-01-01", "--json").json["entries"] == []
