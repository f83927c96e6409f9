"""No reminder comes on a public holiday or to someone who is away, and none is lost for that."""

from datetime import date

import pytest

from config.teams_file import load_teams
from domain.errors import InputError
from pipelines.privacy import erasure, retention
from pipelines.privacy.person_export import export_person
from storage import absences
from tests.support.changes import new_todo
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PEOPLE, PRIYA, REVIEW, TOM, march

VENUE = ("Book the venue", TOM, march(13))


def chats(sent):
    return {when: [post.chat for post in posts] for when, posts in sent.items()}


def known_absences(team):
    with team.transaction(write=False) as tx:
        return {person: theirs for person, theirs in tx.absences.items() if theirs}


@pytest.mark.parametrize(
    ("settings", "toms", "expected"),
    [
        ({"timezone": "Europe/London"}, {}, ["Thu 02 08", "Wed 08 08"]),
        ({"country": "DE"}, {"timezone": "Atlantic/Reykjavik"}, ["Thu 02 09", "Wed 08 09"]),
        ({"timezone": "Europe/London", "country": "none"}, {}, ["Mon 06 08", "Wed 08 08"]),
        ({"timezone": "Europe/London"}, {"timezone": "Asia/Tokyo"}, ["Mon 06 00", "Wed 08 00"]),
        ({"country": "GB"}, {"country": "GB-SCT"}, ["Mon 06 09", "Wed 08 09"]),
    ],
)
def test_a_reminder_comes_before_the_owners_own_holidays(team, settings, toms, expected):
    team.configure(**settings)
    team.configure_person(TOM, **toms)
    team.dispatch(("Book the venue", TOM, date(2026, 4, 7)))  # the day after Easter Monday
    team.wait_until(date(2026, 4, 1))
    assert list(team.reminders_until(date(2026, 4, 9))) == expected


def test_a_make_up_day_in_china_is_a_working_day(team):
    team.configure(timezone="Asia/Shanghai")
    team.dispatch(("订场地", TOM, date(2026, 4, 30)), ("发报价", PRIYA, date(2026, 5, 11)))
    team.wait_until(date(2026, 4, 29), 12)
    assert list(team.reminders_until(date(2026, 5, 11))) == ["Thu 30 01", "Wed 06 01", "Sat 09 01"]


def test_the_country_is_checked_when_the_config_is_read(tmp_path):
    def load(country):
        (tmp_path / "teams.toml").write_text(f'[[team]]\nname = "launch"\ncountry = "{country}"')
        return load_teams(tmp_path / "teams.toml")[0].country

    assert [load(typed) for typed in ("de-by", "UK", "None")] == ["DE-BY", "GB", "none"]
    for typed, fix in (("Germany", "such as DE"), ("DE-XX", "DE-BY")):
        with pytest.raises(InputError, match=fix):
            load(typed)


def test_the_approvers_hear_once_and_the_owner_on_coming_back(team):
    team.dispatch(VENUE, ("Order the cake", TOM, march(12)), ("Send the budget", PRIYA, march(25)))
    before = len(team.posts)
    team.say(TOM, "Surgery, sadly. I'm out until March 23", chat=DESIGN)
    assert len(team.posts) == before
    sent = team.reminders_until(march(24))
    assert chats(sent) == {"Wed 11 09": [REVIEW], "Thu 12 09": [REVIEW], "Mon 23 09": [LAUNCH]}
    assert "T-1 Book the venue\ndue Fri 13 Mar · Tom Becker is back on Mon 23 Mar" in sent["Thu 12 09"][0].text
    assert not any("Surgery" in post.text for post in team.posts)
    assert sent["Mon 23 09"][0].text.count("overdue") == 2


def test_before_a_planned_absence_the_owner_is_reminded_of_all_that_falls_in_it(team):
    team.dispatch(("Book the venue", TOM, date(2026, 5, 5)))
    reply = team.ask(TOM, "I'm on leave from Thursday to May 8", chat=TOM)
    assert "away Thu 12 Mar – Fri 8 May. Your reminders wait until Mon 11 May" in reply.text
    assert chats(team.reminders_until(march(13))) == {"Wed 11 09": [LAUNCH]}


def test_a_deadline_early_in_a_long_absence_is_brought_up_at_its_end(team):
    team.dispatch(VENUE)
    team.say(TOM, "我休假到5月8日")
    team.wait_until(date(2026, 5, 8))
    assert chats(team.reminders_until(date(2026, 5, 13))) == {"Fri 08 10": [REVIEW], "Mon 11 09": [LAUNCH]}


@pytest.mark.parametrize("how", ["said", "told", "edited", "deleted"])
def test_an_absence_ends_early(team, how):
    team.dispatch(VENUE)
    said = team.say(TOM, "I'm out until March 23")
    team.wait_until(march(11))
    if how == "said":
        team.say(TOM, "I'm back!")
    elif how == "told":
        assert "Welcome back" in team.ask(TOM, "I'm back").text
    elif how == "edited":
        team.edit_message(said, "I'm out until March 11")
    else:
        team.inbox.deleted(said.chat, said.message)
    assert chats(team.reminders_until(march(13))) == {"Thu 12 09": [LAUNCH]}


def test_a_digest_does_not_chase_someone_who_is_away(team):
    team.dispatch(VENUE, ("Send the budget", PRIYA, march(13)), ("Sign the lease", ANA, march(13)))
    team.wait_until(march(16))
    team.say(TOM, "I'm out this week")
    digest = team.digest(new_todo(team.say(ANA, "I'll call the bank"), "Call the bank"))
    team.say(PRIYA, "I'm off today")
    team.press(digest, "Approve all", ANA)
    assert [todo in team.posts_in(LAUNCH)[-1].text for todo in ("T-1", "T-2", "T-3")] == [False, False, True]


def test_a_forward_is_nobodys_absence_and_a_promise_beside_one_is_still_read(team):
    team.say(TOM, "", shared=[(PRIYA, "I'm out until Monday")])
    assert known_absences(team) == {}
    assert "Noted" in team.ask(TOM, "I'm off tomorrow. I'll book the venue by Friday.").text
    assert "Book the venue" in team.digest().text


def test_an_absence_needs_days_that_are_not_too_many(team):
    assert "For which days" in team.ask(TOM, "I'm on vacation").text
    assert "180 days" in team.ask(TOM, "I'm out until October 2").text
    assert known_absences(team) == {}


def test_an_absence_is_exported_and_erased(team):
    team.dispatch(VENUE)
    team.say(TOM, "I'm out until Monday")
    (notice,) = team.reminders_until(march(13))["Thu 12 09"]
    (exported,) = export_person(team.app, PEOPLE[2])["teams"]["launch"]["absences"]
    assert exported["absences"] == ({"first": march(9), "back": march(16)},)
    erasure.erase(team.app, [TOM], TOM)
    team.run_jobs()
    assert (known_absences(team), team.read(absences.notices, "launch")) == ({}, set())
    assert "back on" not in notice.text


def test_retention_forgets_an_absence_only_after_its_end(team):
    team.configure(retention_days=8)
    team.say(TOM, "I'm out until April 1")
    team.say(PRIYA, "I'm out until April 1")
    team.say(PRIYA, "I'm back")
    team.wait_until(march(30))
    retention.apply(team.app)
    assert list(known_absences(team)) == [TOM]
    team.wait_until(date(2026, 4, 12))
    retention.apply(team.app)
    assert known_absences(team) == {}
