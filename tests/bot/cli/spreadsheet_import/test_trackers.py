"""Exports with the trackers' own columns. The people and the work are invented."""

import pytest

TODOIST = """\
TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,RESPONSIBLE,DATE,DATE_LANG,TIMEZONE,DEADLINE,DEADLINE_LANG
meta,view_style=list,,,,,,,,,,
section,Shop,,,,,,,,,,
task,Read [the **brief**](https://example.com/b) @office,Twice,4,1,Bo (12),Ana Ruiz (11),2026-03-02,en,UTC,2026-03-13,en
note,The old supplier has closed,,,,Bo (12),,,,,,
task,* Things to remember,,4,1,Bo (12),,,en,UTC,,
task,Mail bo@example.com,,4,2,Bo (12),,Mar 5 2026 15:00,en,UTC,,
task,Water the plants,,4,1,Bo (12),,every monday,en,UTC,,
"""
TRELLO = """\
Card ID,Card Name,Card Description,Members,Due Date,List Name,Board Name,Archived,Start Date,Due Complete
a1,Paint,"Two coats,
at least","Ana Ruiz, Bo Lind",2026-03-20T12:00:00.000Z,Doing,Shop,false,,false
a2,Sand,,,,🎉 Done,Shop,true,,false
a3,Sweep,,,,Doing,Shop,false,,TRUE
a4,Mop,,,,To Do,Shop,true,,false
"""
LINEAR = """\
ID,Team,Title,Description,Status,Assignee,Created,Completed,Canceled,Archived,Due Date
W-1,Web,Paint,,In Review,Ana Ruiz,2026-01-12T09:30:00Z,,,,Fri Mar 20 2026 00:00:00 GMT+0000 (GMT)
W-2,Web,Sand,,Live,,2026-01-12T09:30:00Z,2026-01-20T09:30:00Z,,2026-02-20T09:30:00Z,
W-3,Web,Sweep,,Icebox,,2026-01-12T09:30:00Z,,2026-01-20T09:30:00Z,,
W-4,Web,Mop,,Backlog,,2026-01-12T09:30:00Z,,,2026-02-20T09:30:00Z,
"""
ASANA = """\
Task ID,Created At,Completed At,Last Modified,Name,Section/Column,Assignee,Assignee Email,Start Date,Due Date,Notes
1,2026-03-01,,2026-03-02,Paint,Doing,Ana Ruiz,ana@example.com,2026-03-04,2026-03-20,Two coats
2,2026-03-01,2026-03-03,2026-03-03,Sand,Doing,,bo@example.com,,,
3,2026-03-01,,2026-03-03,Sweep,Done,,,,,
"""
JIRA = """\
Summary,Issue key,Status,Project lead,Resolution,Assignee,Created,Due date,Labels,Labels,Status Category
Paint,W-1,In QA,Bo Lind,,Ana Ruiz,02/Mar/26 9:00 AM,20/Mar/26 12:00 AM,a,b,In Progress
Sand,W-2,Live,Bo Lind,Fixed,,02/Mar/26 9:00 AM,,,,Done
Sweep,W-3,Done,Bo Lind,Won't Do,,02/Mar/26 9:00 AM,,,,Done
Mop,W-4,Closed,Bo Lind,Cannot Reproduce,,02/Mar/26 9:00 AM,,,,Done
"""
CHINESE_JIRA = """\
概要,问题关键字,状态,解决结果,经办人,到期日
Paint,W-1,处理中,未解决,Ana Ruiz,20/三月/26 12:00 上午
Sand,W-2,已上线,完成,,
Sweep,W-3,已关闭,不予修复,,
"""
PAINT = ("Paint", "Ana Ruiz", "2026-03-20", "open")


def closed(status, *titles):
    return [(title, None, None, status) for title in titles]


EXPORTS = {
    TODOIST: [
        ("Read the brief", "Ana Ruiz", "2026-03-13", "open"),
        ("Mail bo@example.com", None, "2026-03-05", "open"),
        ("Water the plants", None, None, "open"),
    ],
    TRELLO: [PAINT, *closed("done", "Sand", "Sweep"), *closed("cancelled", "Mop")],
    LINEAR: [PAINT, *closed("done", "Sand"), *closed("cancelled", "Sweep", "Mop")],
    ASANA: [PAINT, ("Sand", "bo@example.com", None, "done"), *closed("done", "Sweep")],
    JIRA: [PAINT, *closed("done", "Sand"), *closed("cancelled", "Sweep", "Mop")],
    CHINESE_JIRA: [PAINT, *closed("done", "Sand"), *closed("cancelled", "Sweep")],
}


@pytest.mark.parametrize("export", EXPORTS, ids=["Todoist", "Trello", "Linear", "Asana", "Jira", "Jira in Chinese"])
def test_a_trackers_export_is_imported_with_its_owners_dates_and_states(imported, ledger, export):
    imported(export, "--yes")
    assert ledger("title", "owner", "due", "status") == EXPORTS[export]


def test_every_member_of_a_trello_card_owns_it_even_if_one_is_not_known_yet(imported, ledger):
    imported(TRELLO.replace("Bo Lind", "Zed Quill"), "--yes")
    assert ledger("owners")[0] == (["Ana Ruiz", "Zed Quill"],)


def test_the_preview_names_the_exports_own_columns_and_lines(imported):
    shown = imported(TODOIST).out
    assert "Title ← “CONTENT” · Owner ← “RESPONSIBLE” · Due ← “DEADLINE / DATE”" in shown
    assert "Line 8: “every monday” names no certain day" in shown
    assert "no task" not in shown


def test_a_row_with_too_many_cells_stops_the_import(imported):
    assert "Line 7: “extra” stands beyond" in imported(f"{TRELLO}a5,Dust,,,,Doing,Shop,false,,false,extra").err
