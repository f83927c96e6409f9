"""Checklists in Telegram's exports, from the file to the ledger. The names are invented."""

import itertools
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from domain.checklists import TaskAction
from pipelines.ingest.storing import store
from storage import events as stored_events
from tests.support.exports import NOON, events, telegram_export, telegram_service
from tests.support.exports import telegram_checklist as checklist
from tests.support.exports import telegram_message as message

PRIYA, TOM, ANA, WEI = (1, "Priya Nair"), (2, "Tom Becker"), (3, "Ana Ruiz"), (4, "陈伟")
JOINED = [telegram_service(number, person, "join_group_by_link") for number, person in enumerate((TOM, ANA, WEI), 1)]
STALL = checklist(10, "Market stall", "Tom: print the flyers by Thursday", "Buy paper cups")
HOUR, DAY = 3600, 86400  # a message's id is also its seconds after noon on Monday 9 March


def tick(number, actor, *tasks):
    return telegram_service(number, actor, "todo_completions", completed=list(tasks), incompleted=[])


def untick(number, actor, *tasks):
    return telegram_service(number, actor, "todo_completions", completed=[], incompleted=list(tasks))


def addition(number, actor, task, text):
    return telegram_service(number, actor, "todo_append_tasks", items=[{"text": text, "id": task}])


@pytest.fixture
def digest(weekloop, tmp_path):
    folders = (tmp_path / f"export{number}" for number in itertools.count())

    def run(*rows, options=("--yes",), **header):
        export = telegram_export(next(folders), *JOINED, *rows, **header)
        return weekloop("digest", export, "--timezone", "UTC", "--json", *options)

    return run


def test_each_task_is_a_todo_with_whatever_owner_and_deadline_it_names(digest):
    mentioned = ["Order the banner ", {"type": "mention_name", "text": "Annie", "user_id": 3}]
    tasks = {
        "Tom: print the flyers by Thursday": ("Print the flyers", "Tom Becker", "2026-03-12"),
        "Window display": ("Window display", None, None),
        "Book the van (Ana)": ("Book the van", "Ana Ruiz", None),
        "Price tags - Tom, Friday": ("Price tags", "Tom Becker", "2026-03-13"),
        "Float: Ana": ("Float", "Ana Ruiz", None),
        "I'll pay the stall fee tomorrow": ("Pay the stall fee", "Priya Nair", "2026-03-10"),
        "Return the ladder to Tom": ("Return the ladder to Tom", None, None),
        "陈伟：周五前订购胸牌": ("订购胸牌", "陈伟", "2026-03-13"),
        "联系餐厅（陈伟）": ("联系餐厅", "陈伟", None),
        "陈伟 打印菜单": ("打印菜单", "陈伟", None),
        "买纸杯": ("买纸杯", None, None),
    }
    struck_out = [{"type": "strikethrough", "text": "Hire a tent"}]
    found = digest(checklist(10, "Prepare the stall", *tasks, mentioned, struck_out, "🎉"))
    assert found.todos("title", "owner", "due") == [*tasks.values(), ("Order the banner", "Ana Ruiz", None)]
    assert found.json["stats"]["messages"] == 1


@pytest.mark.parametrize(
    ("title", "owner", "due"),
    [
        ("Tom's tasks for Friday", "Tom Becker", "2026-03-13"),
        ("My to-dos", "Priya Nair", None),
        ("I'll do these by Thursday", None, "2026-03-12"),
        ("陈伟的待办（周五前）", "陈伟", "2026-03-13"),
        ("Tom's birthday", None, None),
        ("Stand-up, 10 March", None, None),
    ],
)
def test_a_title_may_give_the_owner_and_the_deadline_and_is_no_todo_itself(digest, title, owner, due):
    found = digest(checklist(10, title, "Buy paper cups", "Ana: book the van by March 20"))
    assert found.todos("owner", "due") == [(owner, due), ("Ana Ruiz", "2026-03-20")]


def test_a_tick_closes_its_task_and_an_untick_takes_that_back(digest):
    found = digest(STALL, tick(20, ANA, 1, 2), untick(30, ANA, 2))
    assert found.todos("owner", "status") == [("Tom Becker", "done"), (None, "open")]
    cited = [(cited["message"], cited["quote"]) for cited in found.json["todos"][0]["evidence"]]
    assert cited == [("10", "Tom: print the flyers by Thursday"), ("20", "☑ Tom: print the flyers by Thursday")]


@pytest.mark.both_databases
@pytest.mark.parametrize("earlier", [[], [STALL]], ids=["a date range", "the whole chat"])
def test_ticks_and_additions_in_later_exports_find_their_checklist(digest, earlier):
    digest(STALL)
    news = [addition(8 * DAY, ANA, 3, "Borrow a cash box"), tick(9 * DAY, TOM, 1)]
    assert digest(*earlier, *news).todos("status", "change") == [("done", "done"), ("open", "none"), ("open", "new")]
    last = [*earlier, *news * len(earlier), untick(10 * DAY, TOM, 1), tick(11 * DAY, ANA, 3)]
    assert digest(*last).todos("status") == [("open",), ("open",), ("done",)]
    assert digest(*last).todos("change") == [("none",)] * 3


def test_a_tick_reaches_a_todo_that_still_waits_for_approval(digest):
    digest(STALL, options=())
    assert digest(tick(DAY, TOM, 2)).todos("id", "status") == [("T-1", "open"), ("T-2", "done")]


def test_an_added_task_that_the_list_also_shows_is_one_todo_dated_from_its_addition(digest):
    whole = checklist(10, "Market stall", "Buy paper cups", "Borrow a cash box by tomorrow")
    other = checklist(20, "Office", "Water the plants")
    found = digest(whole, other, addition(2 * DAY, ANA, 2, "Borrow a cash box by tomorrow"), tick(3 * DAY, ANA, 2))
    assert found.todos("title", "due", "status")[2:] == [("Borrow a cash box", "2026-03-12", "done")]


OFFICE = checklist(20, "Office", "Ana: renew the lease", "Water the plants")
PRIVATE = checklist(20, "Office", "Renew the lease", "Water the plants", shared=False)


@pytest.mark.parametrize(
    ("rows", "done"),
    [
        ([STALL, OFFICE, tick(30, TOM, 1)], ["Print the flyers"]),
        ([STALL, OFFICE, tick(30, ANA, 1), tick(40, WEI, 1)], ["Print the flyers", "Renew the lease"]),
        ([STALL, PRIVATE, tick(30, WEI, 2)], ["Buy paper cups"]),
        ([STALL, checklist(20, "Office", "Water the plants"), tick(30, WEI, 2)], ["Buy paper cups"]),
        ([STALL | {"edited_unixtime": str(NOON + 30)}, OFFICE, tick(30, WEI, 2)], ["Buy paper cups"]),
        ([STALL, tick(15, WEI, 2), OFFICE], ["Buy paper cups"]),
        ([tick(5, WEI, 2), STALL], []),
    ],
    ids=["owner", "still open", "closed to others", "number", "edit time", "posted later", "no list"],
)
def test_a_tick_is_given_to_the_checklist_that_fits(digest, rows, done):
    assert [title for title, status in digest(*rows).todos("title", "status") if status == "done"] == done


def test_a_tick_that_fits_two_checklists_needs_a_decision(digest, weekloop, tmp_path):
    digest(STALL, OFFICE)
    shown = weekloop("digest", telegram_export(tmp_path / "later", tick(DAY, WEI, 2)), "--timezone", "UTC").out
    decision = " ".join(shown.partition("Needs a decision")[2].split())
    assert "Water the plants" in decision
    assert "which checklist" in decision


def test_talk_about_a_task_changes_its_todo(digest):
    found = digest(
        STALL,
        message(HOUR, "I'll buy the paper cups by Friday", ANA),
        message(DAY, "The flyers are printed", TOM),
    )
    assert found.todos("owner", "due", "status") == [
        ("Tom Becker", "2026-03-12", "done"),
        ("Ana Ruiz", "2026-03-13", "open"),
    ]


def test_a_report_from_before_the_checklist_closes_nothing(digest):
    found = digest(message(5, "The flyers are printed", TOM), STALL | {"date_unixtime": str(NOON + DAY)})
    assert found.todos("status") == [("open",), ("open",)]


@pytest.mark.parametrize("runs", [1, 2])
def test_a_task_that_was_promised_before_is_not_listed_twice(digest, runs):
    promise = message(5, "I'll print the flyers for the market by Thursday", TOM)
    if runs == 2:
        digest(promise)
    found = digest(promise, STALL, tick(DAY, TOM, 1))
    assert sorted(found.todos("status", "owner")) == [("done", "Tom Becker"), ("open", None)]


def test_work_that_comes_again_after_its_tick_is_new(digest):
    again = message(2 * DAY, "I'll print the flyers again by Friday, the date was wrong", TOM)
    found = digest(STALL, tick(DAY, TOM, 1, 2), again, checklist(7 * DAY, "Next market", "Buy paper cups"))
    assert found.todos("status") == [("done",), ("done",), ("open",), ("open",)]


def test_a_secret_in_a_task_is_masked(digest):
    found = digest(checklist(10, "Wifi", "Put up a sign, password: hunter2!x9"), tick(20, TOM, 1))
    assert found.todos("status") == [("done",)]
    assert "hunter2" not in json.dumps(found.json)


CHAT_IDS = itertools.count(1)  # the examples share a database


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from([tick, untick]), st.integers(1, 3)), max_size=8), st.integers(1, 9))
def test_each_task_ends_as_its_last_tick_left_it_however_the_export_is_cut(team, tmp_path, moves, cut):
    rows = [STALL, *(move(20 + at, TOM, task) for at, (move, task) in enumerate(moves))]
    heard = events(telegram_export(tmp_path, *rows, id=next(CHAT_IDS)))
    with team.transaction() as tx:
        store(tx, heard[:cut])
        store(tx, heard[cut:])
        assert store(tx, heard).added == []
        last = {
            e.task.number: e.task.action for e in stored_events.of_checklists(tx.session, tx.team.name, heard[0].chat)
        }
    expected = {1: False, 2: False} | {task: move is tick for move, task in moves if task < 3}
    assert {number: action is TaskAction.TICKED for number, action in last.items()} == expected
