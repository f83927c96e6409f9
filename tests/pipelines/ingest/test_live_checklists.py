"""Checklists and checkboxes as the Bot API delivers them, from its server to the ledger."""

import pytest

from bot.platforms.telegram.api import TelegramIdentity
from bot.platforms.telegram.messages import parse_incoming
from domain.events import native_id
from pipelines.ingest.storing import store
from storage import events as stored_events
from storage import personal_data, purging
from storage.events import EventState
from tests.support.exports import events, telegram_checklist, telegram_export, telegram_service
from tests.support.model.weeks import answer, entry
from tests.support.sample_team import ANA, PRIYA, REVIEW, TOM, march
from tests.support.telegram.server import TelegramServer
from tests.support.telegram.world import BOT, number

ME = TelegramIdentity(BOT["id"], BOT["username"], in_privacy_mode=False)
TASKS = ("Tom: print the flyers by Thursday", "Buy paper cups", "Window display")


class Group:
    """A watched Telegram group. `group(server.tick, TOM, ...)` does something in it, and the team hears of that."""

    def __init__(self, team, server):
        self.team, self.server, self.chat = team, server, server.add_chat("Stall")
        for person in team.config.people:
            user = number(person.id)
            server.world.users[user] = {"id": user, "is_bot": False, "first_name": person.name}
        team.configure(watch=(self.chat,))

    def __call__(self, act, *arguments, **options):
        self.team.wait(minutes=15)
        self.server.world.now = lambda: int(self.team.now.timestamp())
        result = act(self.chat, *arguments, **options)
        updates, self.server.world.updates = self.server.world.updates, []
        heard = [parse_incoming(update.get("message") or update["edited_message"], ME) for update, _ in updates]
        for _ in range(2):  # Telegram repeats what was not confirmed
            self.team.inbox.hear(heard)
        self.team.run_jobs()
        return result

    def checklist(self, message):
        return self.server.world.rooms[number(self.chat)].messages[int(message)]["checklist"]

    def approved(self, *fields):
        self.team.digest()
        waiting = [post for post in self.team.posts_in(REVIEW) if "Approve all" in post.labels]
        self.team.press(waiting[-1], "Approve all", ANA)
        return [tuple(getattr(todo, field) for field in fields) for todo in self.team.ledger().values()]


@pytest.fixture
def server():
    with TelegramServer() as server:
        yield server


@pytest.fixture
def group(team, server):
    return Group(team, server)


@pytest.fixture
def stall(group, server):
    return group(server.checklist, PRIYA, "Market stall", *TASKS)


def test_ticks_unticks_and_additions_reach_their_own_list_in_later_digests(team, server, group, stall):
    group(server.checklist, PRIYA, "Office", "Water the plants")
    assert group.approved("owner", "due") == [(TOM, march(12)), *[(None, None)] * 3]
    team.wait(days=7)
    group(server.tick, ANA, stall, 1, 2)
    group(server.add_tasks, TOM, stall, "I'll borrow a cash box tomorrow")
    assert group.approved("status") == [("done",), ("done",), ("open",), ("open",), ("open",)]
    assert (team.todo("T-5").owner, team.todo("T-5").due) == (TOM, march(17))
    group(server.tick, ANA, stall, 2, done=False)
    group(server.tick, TOM, stall, 4)
    assert group.approved("status") == [("done",), ("open",), ("open",), ("open",), ("done",)]


def test_a_list_that_comes_again_as_edited_adds_only_what_is_new(team, server, group, stall):
    group(server.add_tasks, TOM, stall, "Borrow a cash box")
    team.digest()
    tick = {"completion_date": int(team.now.timestamp()) + 60, "completed_by_user": server.world.users[number(TOM)]}
    group.checklist(stall)["tasks"][0] |= tick
    group(server.edit_content, stall)
    assert group.approved("status") == [("done",), ("open",), ("open",), ("open",)]
    assert [cited.speaker for cited in team.todo("T-1").evidence] == [PRIYA, TOM]


def test_an_edit_rewords_and_removes_tasks_that_wait_for_approval(team, server, group, stall):
    team.digest()
    tasks = group.checklist(stall)["tasks"]
    tasks[0]["text"] = "Tom: print the posters by Friday"
    del tasks[1]
    group(server.edit_content, stall)
    assert group.approved("id", "title", "due") == [("T-1", "Print the posters", march(13)), ("T-3", TASKS[2], None)]


def test_a_reply_to_one_task_is_about_that_task(server, group, stall):
    group(server.say, ANA, "I'll take this one", stall, reply_to_checklist_task_id=2)
    assert group.approved("owner") == [(TOM,), (ANA,), (None,)]


def test_a_dropped_task_stays_dropped_whatever_is_ticked(team, server, group, stall):
    team.press(team.digest(), "Drop", ANA, todo="T-2")
    team.press(team.posts_in(REVIEW)[0], "Approve all", ANA)
    group(server.tick, TOM, stall, 1, 2)
    group(server.tick, TOM, stall, 2, done=False)
    group.checklist(stall)["tasks"][1]["text"] = "Buy 200 paper cups"
    group(server.edit_content, stall)
    assert group.approved("id", "status") == [("T-1", "done"), ("T-3", "open")]


def test_a_tick_finds_its_todo_after_retention_has_taken_the_list(team, server, group, stall):
    group.approved()
    with team.transaction() as tx:
        rows = stored_events.rows_of(tx.session, tx.team.name, [(group.chat, stall)])
        purging.blank_events(tx.session, rows, EventState.PURGED)
    group(server.tick, TOM, stall, 2)
    assert group.approved("status") == [("open",), ("done",), ("open",)]


def test_the_ticks_that_repeat_somebodys_tasks_count_as_their_data(team, server, group, stall):
    group(server.tick, TOM, stall, 2)
    texts = [row.event.text for row in team.read(personal_data.events_of, team.config.name, [PRIYA])]
    assert "☑ Buy paper cups" in texts


def test_an_export_of_what_was_heard_live_adds_nothing(team, server, group, stall, tmp_path):
    posted = str(int(team.now.timestamp()))
    group(server.checklist, PRIYA, "Office", "Renew the lease", "Water the plants")
    tick = int(group(server.tick, ANA, stall, 2))
    rows = [
        telegram_checklist(int(stall), "Market stall", *TASKS, sender=(2, "Priya Nair"), date_unixtime=posted),
        telegram_service(tick, (1, "Ana Ruiz"), "todo_completions", completed=[2]),
    ]
    rows[1]["date_unixtime"] = str(int(team.now.timestamp()))
    with team.transaction() as tx:
        saved = store(tx, events(telegram_export(tmp_path, *rows, id=native_id(group.chat))))
    assert (saved.added, saved.edited) == ([], [])


def checkboxes(*tasks, checked=()):
    items = [
        {
            "label": "",
            "blocks": [{"type": "paragraph", "text": task}],
            "has_checkbox": True,
            "is_checked": task in checked,
        }
        for task in tasks
    ]
    return {"blocks": [{"type": "heading", "text": "Tom", "size": 2}, {"type": "list", "items": items}]}


def test_a_rich_messages_checkboxes_are_followed_through_its_edits(server, group):
    message = group(server.say, PRIYA, rich_message=checkboxes("Buy papr cups", "Book the van"))
    assert group.approved("owner", "status") == [(TOM, "open")] * 2
    tasks = ("Hire a tent", "Buy paper cups", "Book the van")
    group(server.edit_content, message, rich_message=checkboxes(*tasks, checked=tasks[1:]))
    assert group.approved("status") == [("done",), ("done",), ("open",)]
    group(server.edit_content, message, rich_message=checkboxes(*tasks, checked=tasks[2:]))
    assert group.approved("status") == [("open",), ("done",), ("open",)]


def test_a_model_sees_tasks_and_ticks_and_need_not_report_them(team, server, group, stall):
    team.start_model()
    group(server.tick, TOM, stall, 1)
    group(server.say, ANA, "leave the cups to me")
    team.model.queue(answer(entry(id="C-2", messages=[6], quote="leave the cups", owner="Ana Ruiz")))
    assert group.approved("owner", "status") == [(TOM, "done"), (ANA, "open"), (None, "open")]
    shown = str(team.model.requests[0].body)
    assert "C-2 | Buy paper cups" in shown
    assert "Tom Becker (re 2, task ticked): ☑ Tom: print the flyers" in shown


def test_a_model_that_reports_a_task_as_new_makes_no_twin_and_cannot_tick_it(team, server, group, stall):
    team.start_model()
    team.model.queue(answer(entry(messages=[3], quote="cups", title="Get cups for the stall", status="done")))
    assert group.approved("title", "status")[1:] == [("Buy paper cups", "open"), ("Window display", "open")]
