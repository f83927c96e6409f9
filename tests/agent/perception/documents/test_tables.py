import pytest

from domain.errors import UnreadableError
from domain.events import Modality
from tests.agent.perception.documents.todos import todos_in

ROWS = [
    ["Task", "Owner", "Due date", "Status"],
    ["Send the budget to finance", "Priya Nair", "2026-03-12", "In progress"],
    ["Book the venue", "Wei Chen", "2026-03-10", "Done"],
    ["Pricing page copy", "Wei Chen", "TBD", "Not done"],
]
ITEMS = [
    "Action items:\n- Priya Nair: Send the budget to finance, by 2026-03-12",
    "Action items:\n- Wei Chen: Pricing page copy",
]


def sheet(separator=","):
    return "".join(separator.join(row) + "\r\n" for row in ROWS)


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", "|"])
def test_each_open_row_is_a_passage(texts, separator):
    assert texts("plan.csv", sheet(separator)) == ITEMS


@pytest.mark.parametrize("above", ["sep=;\n", "Launch plan;;;\n;;;\n", "# exported on Monday\n"])
def test_the_header_is_found_under_other_rows(texts, above):
    assert texts("PLAN.CSV", above + sheet(";")) == ITEMS


def test_a_repeated_header_and_a_total_are_no_tasks(texts):
    assert texts("plan.csv", sheet() + "Task,Owner,Due date,Status\nTotal,,,\n") == ITEMS


def test_a_table_in_notes_or_without_a_file_ending_reads_the_same(texts):
    lines = ["| " + " | ".join(row) + " |" for row in ROWS]
    markdown = "\n".join(["Our plan", "", lines[0], "|---|:--|--:|---|", *lines[1:], "", "See you"])

    assert texts("plan.md", markdown) == ["Our plan", *ITEMS, "See you"]
    assert texts("plan.txt", sheet("\t")) == texts("plan.txt", sheet(";")) == texts("plan", sheet()) == ITEMS


def test_rows_become_todos_in_both_languages(read):
    chinese = "序號,工作內容,負責人 Owner,截止日期,是否完成\n1,更新價格頁面,王芳,3月12日,否\n2,預訂場地,陳偉,週五,是\n"

    assert todos_in(read("plan.csv", sheet()), Modality.FILE) == [
        ("Priya Nair", "Send the budget to finance", "2026-03-12"),
        ("Wei Chen", "Pricing page copy", "None"),
    ]
    assert todos_in(read("plan.csv", chinese), Modality.FILE) == [("王芳", "更新價格頁面", "2026-03-12")]


def test_full_progress_is_done_with_or_without_its_percent_sign(texts):
    rows = "".join(f"Paint {share},Wei Chen,{share}\n" for share in ("1", "100", "100%", "0.5"))
    assert texts("plan.csv", f"Task,Owner,Progress\n{rows}") == ["Action items:\n- Wei Chen: Paint 0.5"]


def test_a_spreadsheets_day_number_is_a_date(texts):
    assert texts("plan.csv", "任务;负责人;截止日期\n预订场地;陈伟;46093") == ["待办：\n- 陈伟：预订场地，2026-03-12前"]


def test_a_trackers_export_is_a_task_table(texts):
    export = 'Issue key,Summary,Assignee,Status\nW-1,"Fix login,\nthen deploy",Wei Chen,Open\nW-2,Old,Wei Chen,Closed\n'
    assert texts("jira.csv", export) == ["Action items:\n- Wei Chen: Fix login, then deploy"]


@pytest.mark.parametrize(
    "table",
    [
        "Item,Owner,Status\nLaptop 14,Wei Chen,In use",
        "Description,Amount,Due date\nPrint the badges,120,2026-03-12",
        "Time,User,Action\n10:02,Wei Chen,Delete file",
        "Date,Action,Status\n2026-03-02,Delete file,Failed",
        "Name,Email,Date\nWei Chen,wei@example.com,2026-03-12",
    ],
)
def test_other_tables_say_nothing(texts, table):
    header, row = table.replace(",", " | ").split("\n")
    assert texts("list.csv", table) == texts("list.md", f"{header}\n--- | --- | ---\n{row}") == []


def test_an_unclosed_quotation_mark_does_not_swallow_rows(read):
    with pytest.raises(UnreadableError, match="quotation mark"):
        read("plan.csv", sheet().replace("Send", '"Send'))


@pytest.mark.parametrize(
    "export",
    [
        "Card ID,Card Name,Members,Due Date,List Name\n1,Book the venue,Wei Chen,2026-03-20T12:00:00.000Z,Doing\n",
        "Title,Status,Assignee,Due Date\nBook the venue,Todo,Wei Chen,2026-03-20T05:30:00.000+05:30\n",
        "Summary,Issue key,Assignee,Due date\nBook the venue,W-1,Wei Chen,20/Mar/26 12:00 AM\n",
        "TYPE,CONTENT,INDENT,RESPONSIBLE,DATE\nsection,Party,,,\ntask,Book the venue,1,Wei Chen (41),2026-03-20\n",
    ],
    ids=["Trello", "with an offset", "Jira", "Todoist"],
)
def test_a_trackers_export_in_a_chat_keeps_its_owner_and_date(read, export):
    assert todos_in(read("export.csv", export), Modality.FILE) == [("Wei Chen", "Book the venue", "2026-03-20")]
