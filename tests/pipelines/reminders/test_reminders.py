from concurrent.futures import ThreadPoolExecutor
from datetime import time, timedelta

import pytest

from bot.wiring import wired
from config.settings import Settings
from config.teams_file import load_teams
from config.values import read_working_hours
from domain.errors import InputError, RefusedError
from domain.working_hours import WorkingHours
from pipelines.reminders.reminding import remind_owners
from tests.support.sample_team import ANA, FINANCE, LAUNCH, PRIYA, TOM, march

VENUE = ("Book the venue", TOM, march(13))


@pytest.fixture
def team(team):
    team.configure_person(PRIYA, group=FINANCE)
    team.wait_until(march(11))
    return team


def test_each_owner_gets_one_grouped_reminder_before_and_one_after_the_weekend(team):
    team.dispatch(
        VENUE, ("Order the cake", TOM, march(13)), ("Send the budget", PRIYA, march(13)), ("Think", TOM, None)
    )
    sent = team.reminders_until(march(19))
    assert list(sent) == ["Thu 12 09", "Mon 16 09"]
    toms, priyas = sent["Thu 12 09"]
    assert (toms.chat, priyas.chat) == (LAUNCH, FINANCE)
    assert [block.tag for block in toms.card.blocks if block.tag] == ["T-1", "T-2"]
    assert [span.ping for span in toms.spans if span.ping] == [(TOM,)]
    assert priyas.labels == ["Done", "Not mine", "Blocked", "Later", "Snooze", "Mute"]
    assert "overdue" not in toms.text
    assert "overdue" in sent["Mon 16 09"][0].text


def test_an_owner_is_reminded_in_their_own_zone_and_week(team):
    team.configure_person(TOM, timezone="Asia/Dubai", working_hours=read_working_hours("sun-thu 10:00-16:00"))
    team.dispatch(VENUE)
    assert list(team.reminders_until(march(17))) == ["Thu 12 06", "Sun 15 06"]


def test_nothing_is_sent_for_work_that_is_waiting_undispatched_blocked_or_done(team):
    team.add_todo("Never dispatched", TOM, due=march(13))
    sent = team.dispatch(VENUE, ("Order the cake", TOM, march(13)))
    team.propose(("Still waiting", TOM, march(13)))
    team.press(sent, "Done", TOM, todo="T-2")
    team.press(sent, "Blocked", TOM, todo="T-3")
    assert team.reminders_until(march(17)) == {}


def test_a_dispatch_that_did_not_arrive_is_followed_by_no_reminder(team):
    class Shut:
        def post(self, *_):
            raise RefusedError("not in the channel")

    team.app.platforms["slack"] = Shut()
    team.press(team.propose(VENUE, chat="slack:C1"), "Approve all", ANA)
    team.app.platforms["slack"] = team.platform
    assert team.reminders_until(march(17)) == {}


def test_no_reminder_comes_right_after_the_dispatch(team):
    team.dispatch(("Today's", TOM, march(11)), ("Late already", PRIYA, march(10)))
    sent = team.reminders_until(march(14))
    assert list(sent) == ["Thu 12 09"]
    assert [post.chat for post in sent["Thu 12 09"]] == [LAUNCH]


def test_a_moved_date_edits_what_was_sent_and_is_reminded_of_again(team):
    sent = team.dispatch(VENUE)
    ((reminder,),) = team.reminders_until(march(13)).values()
    team.wait_until(march(13), hour=8)
    team.ask(TOM, "due T-1 Monday")
    assert "Mon 16 Mar" in sent.text
    assert "Mon 16 Mar" in reminder.text
    assert list(team.reminders_until(march(19))) == ["Mon 16 09", "Tue 17 09"]


def test_after_a_long_stop_only_what_has_just_passed_is_brought_up(team):
    team.dispatch(VENUE, ("Order the cake", TOM, march(20)))
    team.wait_until(march(23), hour=13)
    ((reminder,),) = team.reminders_until(march(25)).values()
    assert [block.tag for block in reminder.card.blocks if block.tag] == ["T-2"]


@pytest.mark.both_databases
def test_two_processes_and_a_restart_send_one_reminder(team, database_url):
    team.dispatch(VENUE)
    team.wait_until(march(12), hour=9)
    before = len(team.posts)
    with wired(database_url, Settings()) as (other, _), ThreadPoolExecutor() as pool:
        moments = (team.now.replace(second=second) for second in range(1, 60))
        other.jobs, other.clock = team.jobs, lambda: next(moments)
        list(pool.map(remind_owners, [team.app, other]))
        remind_owners(other)
    team.now += timedelta(minutes=1)  # past the other process's clock
    team.run_jobs()
    assert len(team.posts) == before + 1


def test_a_snoozed_reminder_comes_once_more_and_only_its_owner_may_snooze_it(team):
    team.dispatch(VENUE)
    ((reminder,),) = team.reminders_until(march(13)).values()
    team.wait_until(march(12), hour=23)
    assert "someone else's" in team.press(reminder, "Snooze", ANA)
    assert "until Fri 13 Mar" in team.press(reminder, "Snooze", TOM)
    assert list(team.reminders_until(march(17))) == ["Fri 13 09", "Mon 16 09"]
    assert "until Mon 23 Mar" in team.ask(TOM, "snooze until 23 March").text
    assert list(team.reminders_until(march(26))) == ["Mon 23 09"]
    assert team.todo("T-1").due == march(13)


def test_muting_silences_one_person_until_they_unmute(team):
    team.dispatch(VENUE, ("Send the budget", PRIYA, march(13)))
    reminder = team.reminders_until(march(13))["Thu 12 09"][0]
    team.press(reminder, "Mute", TOM)
    assert reminder.labels[-1] == "Unmute"
    assert [post.chat for post in team.reminders_until(march(17))["Mon 16 09"]] == [FINANCE]
    assert "on again" in team.ask(TOM, "恢复提醒").text
    assert reminder.labels[-1] == "Mute"
    assert list(team.reminders_until(march(18))) == ["Tue 17 09"]


def test_a_long_list_is_split_into_messages_that_fit(team):
    team.dispatch(*((f"Task {number} " + "x" * 100, TOM, march(13)) for number in range(25)))
    (posts,) = team.reminders_until(march(13)).values()
    assert sum(bool(block.tag) for post in posts for block in post.card.blocks) == 25


def test_the_config_sets_hours_for_a_team_and_for_a_person(tmp_path):
    (path := tmp_path / "weekloop.toml").write_text(
        '[[team]]\nname = "a"\nworking_hours = "off"\n'
        '[[person]]\nid = "b"\ntimezone = "asia/tokyo"\nworking_hours = "Mon, Wed - Thu 8:30 – 17:00"\n',
        encoding="utf-8",
    )
    (team,) = load_teams(path)
    assert team.working_hours.days == ()
    assert team.people[0].timezone == "Asia/Tokyo"
    assert team.people[0].working_hours == WorkingHours((0, 2, 3), time(8, 30), time(17))
    assert read_working_hours("09:00-18:00") == WorkingHours()


@pytest.mark.parametrize("text", ["", "9-5", "22:00-06:00", "mon-fry 09:00-18:00", "mon-fri"])
def test_unreadable_hours_are_refused_with_an_example(text):
    with pytest.raises(InputError, match="mon-fri 09:00-18:00"):
        read_working_hours(text)
