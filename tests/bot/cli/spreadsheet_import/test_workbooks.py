from datetime import date, datetime

import pytest

from tests.support.office_files import LOCKED_OFFICE_FILE, saved, workbook

PLAN = [["March"], [], ("Task", "Owner", "Due"), ("Paint", "Ana", date(2026, 3, 4)), ("Sand", "Bo", "soon")]


def test_every_task_table_of_a_workbook_is_imported_and_remarks_name_the_sheet(imported, ledger):
    later = [("任务", "截止日期", "是否完成"), ("预订场地", datetime.fromisoformat("2026-04-03 15:00"), True)]
    book = workbook(People=[("Name", "Status"), ("Ana", "Active")], Plan=PLAN, Later=later, Empty=[])

    shown = imported(saved(book), "--yes", name="plan.xlsx").out

    assert ledger("title", "owner", "due", "status") == [
        ("Paint", "Ana", "2026-03-04", "open"),
        ("Sand", "Bo", None, "open"),
        ("预订场地", None, "2026-04-03", "done"),
    ]
    assert "Sheet “People”: no task table" in shown
    assert "Sheet “Plan”: Line 5: “soon”" in shown
    assert "Empty" not in shown


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("plan.xlsx", saved(workbook(Plan=PLAN, Bad=[("Task", "Due"), ("Mop", "31/02/2026")])), "工作表“Bad”：第 2 行"),
        ("plan.xlsx", LOCKED_OFFICE_FILE, "文件有密码保护"),
        ("plan.xls", LOCKED_OFFICE_FILE[:512], "只能导入 .xlsx 和 CSV"),
    ],
    ids=["date", "locked", "old"],
)
def test_a_workbook_with_a_fault_is_refused_whole_in_the_teams_language(team, imported, ledger, name, content, told):
    team.configure(language="zh-Hans")
    ran = imported(content, "--yes", name=name)
    assert (ran.status, ledger("id")) == (2, [])
    assert told in ran.err
