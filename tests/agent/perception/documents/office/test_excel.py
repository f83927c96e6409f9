from datetime import date

import pytest
from openpyxl.styles import Font

from tests.agent.perception.documents.test_tables import ITEMS, ROWS
from tests.support.office_files import saved, workbook

pytestmark = pytest.mark.usefixtures("in_this_process")


def test_every_visible_task_table_is_read(texts):
    book = workbook(Costs=[("Item", "Price"), ("Ink", 3)], Plan=[["March"], [], *ROWS[:2]], Web=ROWS[::3], Old=ROWS)
    book["Old"].sheet_state = "hidden"
    assert texts("plan.xlsx", saved(book)) == ITEMS


def test_cells_read_as_they_are_shown(texts):
    rows = [
        ("Task", "Owner", "Due", "Progress"),
        ("Paint\nthe door", "Wei Chen", date(2026, 3, 12), 0.5),
        ("Sand", None, "#REF!", 0),
        ("Sweep", "Wei Chen", None, 1),
        ("Struck out", "Wei Chen", None, 0),
    ]
    sheet = (book := workbook(Plan=rows))["Plan"]
    sheet.merge_cells("B2:B3")
    sheet["A5"].font = Font(strike=True)
    for cell in sheet["D"]:
        cell.number_format = "0%"

    assert texts("plan.xlsx", saved(book)) == [
        "Action items:\n- Wei Chen: Paint the door, by 2026-03-12",
        "Action items:\n- Wei Chen: Sand",
    ]


def test_a_stray_cell_far_away_does_no_harm(texts):
    book = workbook(Plan=ROWS)
    book["Plan"]["XFD50000"] = "x"
    assert texts("plan.xlsx", saved(book)) == ITEMS
