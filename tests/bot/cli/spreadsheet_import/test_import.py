from dataclasses import replace
from datetime import date

import pytest
from sqlalchemy import text

from domain.actions import Action
from domain.changes import Change
from pipelines.cards.forms import todo_form
from pipelines.core.app import TERMINAL
from pipelines.todos.field_input import apply_fields
from pipelines.todos.ledger import commit
from tests.support import chats
from tests.support.changes import new_todo
from tests.support.ledgers import HOSTILE, fill, fill_with
from tests.support.sample_team import LAUNCH, PRIYA, TOM
from tests.support.terminal import typed_into

FIELDS = ("title", "owner", "due", "status")
SHEET = """\
Task,Owner,Due date,Status
Send the budget to finance,Priya,2026-03-12,In progress
"Book the café, and the band",Dana Lee,,Done
Print the flyers,,2026-04-02,Won't do
"""
TODOS = [
    ("Send the budget to finance", "Priya Nair", "2026-03-12", "open"),
    ("Book the café, and the band", "Dana Lee", None, "done"),
    ("Print the flyers", None, "2026-04-02", "cancelled"),
]
CHINESE = "三月工作安排\n\n序號,工作內容,負責人,截止日期,狀態\n1,整理預算表,王小明,2026年3月12日,已完成\n"


def dated(*days):
    return "Task,Due\n" + "".join(f"Task {number},{day}\n" for number, day in enumerate(days))


@pytest.mark.both_databases
def test_a_sheet_enters_the_ledger_once_and_nothing_is_sent(team, imported, ledger):
    assert "Imported 3 todos" in imported(SHEET, "--yes").out
    assert "3 rows are already listed" in imported(SHEET, "--yes").out
    assert ledger(*FIELDS) == TODOS
    assert team.ledger()["T-1"].owner == PRIYA
    assert team.read(lambda session: session.scalar(text("SELECT count(*) FROM deliveries"))) == 0


def test_without_a_terminal_there_is_only_a_preview(team, imported, ledger):
    ran = imported(SHEET)
    assert (ran.status, ledger("id")) == (0, [])
    for told in ("Send the budget to finance · Priya Nair · due 2026-03-12", "Priya → Priya Nair", "add --yes"):
        assert told in ran.out


@pytest.mark.parametrize(("answer", "count"), [("y", 3), ("", 0)])
def test_at_a_terminal_it_asks(ledger, tmp_path, answer, count):
    (tmp_path / "tasks.csv").write_text(SHEET)
    assert "Import 3 todos?" in typed_into(["todos", "--import", "tasks.csv"], [answer])
    assert len(ledger("id")) == count


@pytest.mark.parametrize(
    "saved",
    [
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace(",", ";").replace("café;", "café,").encode("cp1252"),
        SHEET.replace(",", "\t").replace("café\t", "café,").encode("utf-16"),
        f"Launch plan,,,\n,,,\n{SHEET},,,\nTotal,,,\n".encode(),
        SHEET.replace("Task,Owner,Due date,Status", "SUMMARY,Assigned to,Deadline,state").encode(),
    ],
    ids=["excel", "german", "unicode-text", "title-rows", "synonyms"],
)
def test_a_sheet_reads_the_same_however_it_was_saved(team, imported, ledger, saved):
    imported(saved, "--yes")
    assert ledger(*FIELDS) == TODOS


@pytest.mark.parametrize("encoding", ["gb18030", "cp950", "utf-8"])
def test_a_chinese_sheet_is_read(imported, ledger, encoding):
    imported(CHINESE, "--yes", encoding=encoding)
    assert ledger(*FIELDS) == [("整理預算表", "王小明", "2026-03-12", "done")]


def test_a_sheet_in_an_unclear_encoding_is_refused(team, imported, ledger):
    team.configure(language="zh-Hans")
    ran = imported("Task,Owner\nRéserver le café,Zoë\n", "--yes", encoding="mac-roman")
    assert (ran.status, ledger("id")) == (2, [])
    assert "无法确定其编码" in ran.err


@pytest.mark.parametrize("language", ["en", "zh-Hans", "zh-Hant"])
def test_our_own_csv_adds_no_twins_and_starts_another_ledger(team, weekloop, imported, ledger, language):
    fill(team, 5, language=language)
    fill_with(team, HOSTILE)
    before, ours = ledger(*FIELDS), weekloop("todos", "--all", "--format", "csv").out
    assert imported(ours, "--yes").status == 0
    assert ledger(*FIELDS) == before
    imported(ours, "--yes", "--db", "other.db")
    assert weekloop("todos", "--all", "--format", "json", "--db", "other.db").todos(*FIELDS) == before


def test_what_was_corrected_since_is_not_imported_again(team, imported, ledger):
    imported(SHEET, "--yes")
    todo = team.ledger()["T-1"]
    with team.transaction() as tx:
        commit(tx, [Change(todo, replace(todo, title="Send the plan", owner=TOM, due=None))], TERMINAL)
    imported(SHEET, "--yes")
    assert ledger(*FIELDS) == [("Send the plan", "Tom Becker", None, "open"), *TODOS[1:]]


def test_a_waiting_todo_gets_no_twin(team, imported, ledger):
    team.draft(new_todo(team.say(PRIYA, "I'll send the budget to finance."), "Send the budget to finance"))
    imported(SHEET, "--yes")
    assert ledger(*FIELDS) == TODOS[1:]


def test_the_same_work_for_another_person_or_week_is_no_twin(imported, ledger):
    first = "Task,Who,Due,Done\nTimesheet,Ana,2026-03-06,x\nTimesheet,Bo,2026-03-06,\nTimesheet,Bo,2026-03-06,\n"
    assert "1 row repeats" in imported(first, "--yes").out
    imported("Task,Who,Due\nTimesheet,Ana,2026-03-13\nTimesheet,Bo,2026-03-06\nTimesheet,Cy,2026-03-06\n", "--yes")
    assert ledger("owner", "status") == [("Ana", "done"), ("Bo", "open"), ("Ana", "open"), ("Cy", "open")]


@pytest.mark.parametrize(
    ("days", "options", "setting", "first"),
    [
        (("3/4/2026", "25/4/2026"), (), "month-first", "2026-04-03"),
        (("3/4/2026", "4/25/2026"), (), None, "2026-03-04"),
        (("3/4/2026",), (), "day-first", "2026-04-03"),
        (("3/4/2026",), ("--date-order", "month-first"), "day-first", "2026-03-04"),
    ],
)
def test_an_ambiguous_date_is_settled_and_the_preview_says_how(team, imported, ledger, days, options, setting, first):
    team.configure(date_order=setting)
    assert "Line 2: dates are read as" in imported(dated(*days), "--yes", *options).out
    assert ledger("due")[0] == (first,)


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        (dated("2026-03-01", "3/4/2026"), "Line 3: “3/4/2026” can be read in more than one way"),
        (dated("3/4/2026", "25/4/2026", "4/25/2026"), "--date-order day-first (2026-04-03)"),
        (dated("31/02/2026"), "Line 2: there is no such day"),
        (dated("March 3, 2026"), "Line 2: “2026” stands beyond the last heading"),
        (dated('"soon', "later"), "line 2 is never closed"),
        (dated(*[""] * 5001), "at most 2 MB and 5,000 rows"),
        ("x" * 2_000_001, "at most 2 MB"),
        ("Fruit,Price\nApple,3\n", "Add a row that names a Task column"),
        ("", "No header"),
        (b"PK\x03\x04\x14\x00", "The file is damaged"),
    ],
    ids=["ambiguous", "mixed", "impossible", "ragged", "quote", "rows", "bytes", "header", "empty", "xlsx"],
)
def test_a_sheet_that_cannot_be_read_for_sure_is_refused_whole(imported, ledger, saved, told):
    ran = imported(saved, "--yes")
    assert (ran.status, ledger("id")) == (2, [])
    assert told in ran.err


def test_the_preview_names_all_that_was_not_taken_as_it_stood(imported):
    shown = imported(f"Task,Due,Status\nPaint,next week,Erledigt\n{'a' * 130},3 May,\n,2026-03-01,open\n").out
    for told in (
        "2: “next week” names no",
        "2: the status “Erledigt”",
        "3: the title is cut",
        "3: no year",
        "4: no task",
    ):
        assert f"Line {told}" in shown


def test_an_owner_met_in_an_export_gets_the_todo_and_can_close_it(weekloop, imported, ledger, tmp_path):
    sheet = "Task,Owner\nSend the budget to finance,Priya\n"
    imported(sheet, "--yes")
    assert ledger("owner") == [("Priya",)]
    assert weekloop("digest", chats.export(tmp_path / "export", chats.SECOND_WEEK[0]), "--yes").status == 0
    imported(sheet, "--yes")
    assert ledger("owner", "status") == [("Priya Nair", "done")]


def test_an_owner_met_in_a_chat_gets_the_todo_only_if_the_name_is_surely_theirs(team, imported):
    imported("Task,Owner\nPaint,dana lee\nSand,Dan\nSweep,Sam\n", "--yes")
    team.meet(LAUNCH, "launch", {"telegram:10": "Dana Lee", "telegram:11": "Sam Roy", "telegram:12": "Sam Ito"})
    assert [todo.owner for todo in team.ledger().values()] == ["telegram:10", "unmet:Dan", "unmet:Sam"]


def test_editing_the_date_keeps_an_owner_who_is_not_met_yet(team, imported):
    imported("Task,Owner\nPaint,Dana Lee\n", "--yes")
    todo = team.ledger()["T-1"]
    with team.transaction() as tx:
        owner = todo_form(tx.view, Action("edit"), todo, ()).fields[1]
        edited = apply_fields(tx, todo, {"owner": owner.choices[0].value, "due": "2026-05-01"}, TERMINAL)
    assert edited == replace(todo, due=date(2026, 5, 1))
