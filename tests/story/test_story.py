"""Three weeks with the running bot. They take long, so Telegram is left to `python -m tests.benchmarks.story`."""

import pytest

from tests.live.steps import ledger
from tests.story.playing import Story
from tests.story.script import MEI_IS_AWAY


@pytest.mark.slow
def test_three_weeks_pass_without_a_needless_doubled_or_unapproved_message(slack_stage):
    story = Story(slack_stage).play()
    reminders, works, todos = story.reminders, story.truth.works, ledger(slack_stage)

    assert story.faults() == []
    reminded = {reminder.todo for reminder in reminders}
    assert {works[name].todo for name in ("budget", "summary #2", "rota")} <= reminded  # mid-week, recurring, shared
    assert len(todos[works["rota"].todo].owners) == 2
    to_mei = [reminder for reminder in reminders if story.names.get(reminder.owner) == "Mei Lin"]
    assert to_mei
    assert not [reminder for reminder in to_mei if reminder.time.day in MEI_IS_AWAY]

    still_open = {work.todo: work.due for work in works.values() if work.is_open}
    assert {todo.id: todo.due for todo in todos.values() if todo.is_open} == still_open
    assert "blocked" in story.answers["team"]
    assert works["build"].todo in story.answers["recap"]
    assert "FAQ" not in story.answers["recap"], "it was in last Friday's"
