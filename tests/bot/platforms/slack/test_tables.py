import pytest

from tests.support.slack.posts import ANA, TOM, WEI, said, table, ts

BADGES = ("Print the badges", "Tom Becker", 12, "open")
VENUE = ("Book the venue", "Wei Chen", None, "open")
HEADER = ("Task", "Owner", "Due")
PASTED = table(HEADER, ("Print the badges", TOM, "Thursday"), ("Book the venue", WEI))


@pytest.mark.parametrize(
    "fields",
    [
        table(HEADER, ("Print the badges", "Tom", "2026-03-12"), ("Book the venue", WEI, None)),
        table(
            ("Launch plan", None, None, None, None),
            ("#", "Assignee", "Action item", "Deadline", "Status"),
            (1, TOM, "Print the badges", "Mar 12", "In progress"),
            (2, "Ana", "Order the pens", "Mar 3", "Done"),
            (3, "Wei Chen", "Book the venue", "TBD", None),
        ),
        table(("Print the badges", "Tom", "March 12"), ("Book the venue", "Wei", None)),
        {"blocks": PASTED["attachments"][0]["blocks"]},  # in the message itself
    ],
)
def test_a_tables_open_rows_are_todos(digest, fields):
    assert digest(said(ANA, "", **fields)) == [BADGES, VENUE]


def test_a_row_without_an_owner_is_a_todo_without_one(digest):
    cells = table(HEADER, ("Print the badges", "TBD", "March 12"), ("Book the venue", "Wei"))
    assert digest(said(ANA, "", **cells)) == [("Print the badges", None, 12, "open"), VENUE]


def test_in_chinese(digest):
    cells = table(("任务", "负责人", "截止日期"), ("提交报价单", "王芳", "3月12日"))
    assert digest(said(ANA, "本周安排", **cells)) == [("提交报价单", "王芳", 12, "open")]


def test_another_kind_of_table_gives_nothing(digest):
    assets = table(("Laptop", "Holder", "Bought"), ("ThinkPad", "Tom", "March 20"), ("MacBook", "Wei", "March 27"))
    sales = table(("Rep", "Q1", "Q2"), ("Tom", 12, 14), ("Wei", 9, 20))
    assert digest(said(ANA, "Our laptops", **assets), said(ANA, "Sales", hour=11, **sales)) == []


def test_a_row_added_by_an_edit_is_read_and_the_others_are_not_repeated(digest):
    digest(said(ANA, "", **table(HEADER, ("Print the badges", "Tom", "March 12"))))
    edited = table(HEADER, ("Print the badges", "Tom", "March 12"), ("Book the venue", "Wei"))
    assert digest(said(ANA, "", edited={"ts": ts(9, 12)}, **edited)) == [BADGES, VENUE]
