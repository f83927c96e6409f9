import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.terminal.review_commands import parse_review_command
from domain.todos import find_todo_ids, parse_todo_id, todo_id


@pytest.mark.parametrize("typed", ["T-12", "t12", "#12", "12", " T–12 ", "Ｔ－１２", "T-012"])
def test_an_id_is_read_however_it_is_typed(typed):
    assert parse_todo_id(typed) == "T-12"


@pytest.mark.parametrize("typed", ["", "T-", "T-12a", "M-12", "12 13", "T-1234567890", "²x"])
def test_anything_else_is_no_id(typed):
    assert parse_todo_id(typed) is None


def test_running_text_gives_its_ids_but_not_pull_requests_or_word_endings():
    assert find_todo_ids("T-3 and t4 wait for #210 and sprint-7") == ["T-3", "T-4"]


def test_a_terminal_review_takes_the_same_spellings_as_chat():
    assert parse_review_command("drop #12 t3") == ("drop", ["T-12", "T-3"])


@given(st.integers(0, 999_999_999))
def test_every_id_reads_back(number):
    assert parse_todo_id(todo_id(number)) == todo_id(number)
