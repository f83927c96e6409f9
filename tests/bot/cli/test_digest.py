import json
from pathlib import Path

from bot.wiring import wired
from domain.changes import Change
from domain.todos import Todo
from pipelines.core.app import TERMINAL
from pipelines.todos import proposing
from tests.support.chats import BUDGET, FIRST_WEEK, SECOND_WEEK, export, ts
from tests.support.exports import telegram_export, telegram_message, write, zipped
from tests.support.sample_team import TOM


def test_json_is_the_whole_output_and_follows_the_contract(weekloop, first_week):
    ran = weekloop("digest", first_week, "--json")

    assert ran.err == ""
    assert ran.json["stats"] == {
        "messages": 3,
        "unread": 0,
        "model_calls": 0,
        "prompt_tokens": 0,
        "completion_tokens": 0,
    }
    assert ran.todos("id", "owner", "due", "status", "change") == [
        ("T-1", "Priya Nair", "2026-03-12", "open", "new"),
        ("T-2", "Tom Becker", "2026-03-18", "open", "new"),
        ("T-3", "Wei Chen", None, "open", "new"),
    ]
    cited = ran.json["todos"][0]["evidence"][0]
    assert cited["message"] == ts(BUDGET)
    assert cited["quote"] in BUDGET[3]


def test_silence_never_approves(weekloop, ledger, first_week):
    shown = weekloop("digest", first_week).out
    assert "Read 3 messages in 2 chats." in shown
    assert "Nothing has been approved" in shown
    assert "Your todos" not in shown

    assert "Approving takes 3 changes" in weekloop("review").out
    assert "A proposal is waiting" in weekloop("todos").out
    assert ledger("id") == []


def test_approval_previews_one_message_for_each_group(weekloop, ledger, first_week):
    weekloop("digest", first_week)
    previews = weekloop("review", "--yes").out.partition("would get this:")[2]

    launch, design = previews.split("#design")
    assert previews.count("Your todos") == 2
    assert ("@Priya Nair" in launch, "@Tom Becker" in launch, "@Wei Chen" in design) == (True, True, True)
    assert ledger("id") == [("T-1",), ("T-2",), ("T-3",)]
    assert "No proposal is waiting" in weekloop("review").out


def test_a_repeated_run_changes_nothing(weekloop, first_week):
    waiting = weekloop("digest", first_week, "--json").json["todos"]
    assert weekloop("digest", zipped(first_week), "--yes", "--json").json["todos"] == waiting

    again = weekloop("digest", first_week, "--yes", "--json").json
    assert again["todos"] == [todo | {"change": "none"} for todo in waiting]
    assert again["stats"]["messages"] == 0
    assert weekloop("todos", "--format", "json").json == {"todos": again["todos"]}


def test_a_run_with_nothing_new_covers_every_proposal_that_waits(weekloop, ledger, first_week, database_url):
    weekloop("digest", first_week)
    with wired(database_url) as (app, _), app.transaction("exports") as tx:
        dictated = Todo("Renew the lease", "slack:CLAUNCH", tx.now, id=tx.next_todo_id())
        proposing.propose_changes(tx, [Change(None, dictated)], TERMINAL)
    everything = [(f"T-{number}", "new") for number in (1, 2, 3, 4)]

    assert weekloop("digest", first_week, "--json").todos("id", "change") == everything
    assert weekloop("digest", first_week, "--yes", "--json").todos("id", "change") == everything
    assert len(ledger("id")) == 4


def test_a_week_whose_only_message_could_not_be_read_is_not_called_quiet(weekloop, tmp_path):
    shot = {"id": "F1", "name": "plan.png", "mimetype": "image/png", "url_private": "https://files.example/plan.png"}
    shown = weekloop("digest", export(tmp_path / "week", ("09 09:14", "launch", "Priya", ""), files=[shot])).out

    assert "No new todos in what was read" in shown
    assert "quiet" not in shown


def test_an_overlapping_export_finishes_moves_and_carries(weekloop, first_week, tmp_path):
    weekloop("digest", first_week, "--yes")
    ran = weekloop("digest", export(tmp_path / "both", *FIRST_WEEK, *SECOND_WEEK), "--yes", "--json")

    assert ran.json["stats"]["messages"] == 2
    assert ran.todos("id", "due", "change") == [
        ("T-1", "2026-03-12", "done"),
        ("T-2", "2026-03-20", "updated"),
        ("T-3", None, "none"),
    ]
    assert "T-1" not in weekloop("todos").out
    assert "T-1" in weekloop("todos", "--all").out


def test_the_period_runs_from_midnight_to_midnight_in_the_zone(weekloop, first_week):
    # In Auckland Tom's promise falls on the 11th, as does Wei's.
    period = ("--since", "2026-03-11", "--until", "2026-03-12", "--timezone", "Pacific/Auckland")
    assert weekloop("digest", first_week, *period, "--json", "--yes").todos("owner") == [("Tom Becker",), ("Wei Chen",)]
    assert weekloop("digest", "--json").todos("owner", "change")[2:] == [("Priya Nair", "new")]


def test_a_period_that_misses_the_export_is_pointed_out(weekloop, first_week):
    assert "from 2026-03-09 to 2026-03-11" in weekloop("digest", first_week, "--since", "2027-03-09").err


def test_what_was_not_read_is_said_even_when_the_draft_stays(weekloop, first_week, tmp_path):
    weekloop("digest", first_week)
    later = export(tmp_path / "later", ("12 09:00", "launch", "Ana", "wow"), files=[{"id": "F1", "name": "a.png"}])
    write(later / "launch" / "2026-03-13.json", [{"type": "message", "user": "UANA", "ts": "never", "text": "hi"}])

    shown = " ".join(weekloop("digest", later).out.split())
    assert "Read 1 message in 1 chat. 1 attachment could not be read." in shown
    assert "1 malformed message was skipped." in shown


def test_direct_messages_are_read_only_when_asked_for(weekloop, tmp_path):
    private = telegram_export(tmp_path / "dm", telegram_message(1, BUDGET[3]), type="personal_chat", id=7)

    assert "1 direct chat was skipped" in weekloop("digest", private).out
    assert weekloop("digest", private, "--direct", "--json").todos("owner") == [("Priya Nair",)]


def test_an_export_without_zones_is_read_in_the_remembered_one(weekloop, tmp_path):
    message = telegram_message(1, BUDGET[3])
    del message["date_unixtime"]
    old = telegram_export(tmp_path / "old", message, type="private_group", id=7)

    weekloop("digest", old, "--timezone", "Asia/Tokyo", "--yes")
    assert weekloop("digest", old, "--json").json["stats"]["messages"] == 0


def test_the_config_names_people_routes_work_and_limits_the_chats(weekloop, first_week):
    Path("weekloop.toml").write_text(
        '[[team]]\nname = "launch"\nwatch = ["slack:CLAUNCH"]\n'
        '[[person]]\nid = "priya"\nname = "Priya N."\naccounts = ["slack:UPRIYA"]\ngroup = "telegram:-1002"\n'
    )
    shown = weekloop("digest", first_week).out

    assert "Priya N. · due Thu 12 Mar · goes to telegram:-1002" in shown
    assert "1 chat that the team does not watch was skipped." in shown
    assert "Wei" not in shown


def test_teams_are_kept_apart_and_a_look_creates_none(weekloop, ledger, first_week, tmp_path):
    assert "Nothing has been read" in weekloop("todos").err
    weekloop("digest", first_week, "--team", "one", "--yes")
    assert len(ledger("id")) == 3

    other = weekloop("digest", export(tmp_path / "other", BUDGET), "--team", "two", "--json")
    assert other.todos("id") == [("T-1",)]
    assert "one, two" in weekloop("todos").err


def test_chat_text_cannot_steer_the_terminal(weekloop, tmp_path):
    message = telegram_message(1, BUDGET[3], sender=(1, "[red]Priya[/red] \x1b[2J\u202eNair"))
    shown = weekloop("digest", telegram_export(tmp_path / "hostile", message), "--yes").out + weekloop("todos").out

    assert "@[red]Priya[/red]" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_json_escapes_the_control_characters_of_chat_text(team, weekloop):
    team.add_todo(title := "Send the \x9b2J\u202ebudget", TOM)
    ran = weekloop("todos", "--format", "json")

    assert ran.todos("title") == [(title,)]
    assert ran.out.isascii()


def test_a_real_export_yields_quotations_of_messages_that_exist(weekloop, outside_data):
    folder = outside_data / "data/exports/slack-meetup"
    known = {row.get("ts") for day in folder.glob("*/*.json") for row in json.loads(day.read_bytes())}
    todos = weekloop("digest", folder, "--yes", "--json").json["todos"]

    assert todos
    assert all(todo["evidence"] for todo in todos)
    assert {cited["message"] for todo in todos for cited in todo["evidence"]} <= known


def test_a_message_from_the_future_is_reported_and_does_not_end_the_period(weekloop, first_week):
    hello = {"type": "message", "user": "UTOM", "ts": "4102444800.000000", "text": "hello"}
    (first_week / "launch" / "2100-01-01.json").write_text(json.dumps([hello]))
    shown = " ".join(weekloop("digest", first_week, "--yes").out.split())
    assert "1 message is dated in the future" in shown
    assert "Your todos" in shown
    assert "2100" not in shown
