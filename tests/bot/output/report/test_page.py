"""The report in a real browser."""

import re
from datetime import UTC, datetime

import pytest

from domain.todos import Status
from pipelines.core.app import TERMINAL
from pipelines.todos import operations
from tests.support.changes import new_todo, news_of, weak
from tests.support.ledgers import HOSTILE, fill, fill_with
from tests.support.sample_team import PRIYA, TOM, march

OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
BACKGROUND = "getComputedStyle(document.body).backgroundColor"


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


@pytest.mark.parametrize(("count", "language"), [(0, "en"), (5, "zh-Hans"), (5, "zh-Hant"), (500, "en")])
def test_any_number_of_todos_fits_a_small_phone(team, report, browser, count, language):
    fill(team, count, language=language)
    browser.open(report(), width=320)
    assert browser.value("document.querySelectorAll('.todo').length") == count
    assert browser.value("document.documentElement.lang") == language
    browser.value("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert browser.value(OVERFLOW) == 0
    assert browser.complaints() == []


def test_the_filter_narrows_by_state_owner_and_words(team, report, browser):
    fill(team, 5)
    browser.open(report())

    def shown():
        return browser.texts(".todo summary code")

    assert shown() == ["T-3", "T-1", "T-5", "T-4"]
    browser.click(".states label:has([value=overdue])")
    assert shown() == ["T-1"]
    browser.click(".states label:has([value=all])")
    browser.click("option:last-child")
    assert (browser.texts(".owner bdi:not(.title)"), shown()) == (["Wei Chen"], ["T-2"])
    browser.click("option:first-child")
    browser.type("[name=words]", "PRIYA check")
    assert (shown(), browser.texts("output")) == (["T-5"], ["1 of 5 shown"])
    assert browser.texts("blockquote p") == []
    browser.click(".toggle")
    assert browser.texts("blockquote p") == ["I'll check the budget for finance 4 this week."]
    browser.type("[name=words]", " zebra")
    assert browser.texts("#no-match") == ["No todo matches."]


def test_without_scripts_every_todo_shows_and_no_dead_filter(team, report, browser):
    fill(team, 5)
    browser.open(report(), scripts=False)
    assert (len(browser.texts(".todo")), browser.texts("#filter")) == (5, [])


def test_it_is_dark_on_a_dark_screen_and_light_on_paper(team, report, browser):
    fill(team, 5)
    page = report()
    browser.open(page, scheme="dark")
    assert brightness(browser.value(BACKGROUND)) < 40
    browser.open(page, scheme="dark", media="print")
    assert brightness(browser.value(BACKGROUND)) == 255
    assert brightness(browser.value("getComputedStyle(document.body).color")) < 40
    assert browser.texts("nav, input, select") == []
    assert len(re.findall(rb"/Type /Page\b", browser.pdf())) in (1, 2)


@pytest.mark.parametrize("link", ["javascript:document.title='taken'", " JaVa\tScript:1", "data:text/html,x", "//x"])
def test_chat_text_stays_text_and_only_web_links_are_links(team, report, browser, link):
    team.configure_person(PRIYA, name=HOSTILE[0])
    fill_with(team, HOSTILE, link)
    browser.open(report(), width=320)
    browser.click(".toggle")
    assert browser.texts(".title") == browser.texts("blockquote p") == list(HOSTILE)
    links = browser.value("[...document.links].map(a => [a.getAttribute('href'), a.textContent])")
    assert [address for address, _ in links[:3]] == ["#trends", "#digest", "#todos"]
    assert links[3:] == [["https://example.invalid", "example.invalid"]] * 2  # a todo's own link, named by its host
    assert browser.value("document.querySelectorAll('img, h1, script').length") == 2
    assert browser.value("document.title").startswith("Weekloop report")
    assert (browser.value(OVERFLOW), browser.complaints()) == (0, [])


def test_the_policy_would_stop_markup_that_got_through(team, report, browser):
    fill(team, 5)
    page = report()
    page.write_text(page.read_text().replace("<main>", f"<main>{HOSTILE[0]}{HOSTILE[1]}"))
    browser.open(page)
    assert browser.value("document.title") != "taken"
    assert any("image" in text and "Content Security Policy" in text for text in browser.complaints())


def test_work_counts_in_the_week_when_it_was_said_not_approved(team, report, browser):
    fill(team, 5)
    browser.open(report())
    assert browser.texts(".headline dd") == ["4", "1", "2", "1"]
    assert browser.value("[...document.querySelectorAll('#flow title')].map(t => t.textContent)")[-2:] == [
        "Week of Mon 9 Mar: 3 opened, 0 closed",
        "Week of Mon 16 Mar: 2 opened, 1 closed",
    ]
    assert browser.texts("#age .value") == ["2", "2", "0", "0", "0"]
    assert browser.value("document.querySelector('blockquote a').href").startswith("https://example.invalid/")


def test_a_reopened_todo_is_not_counted_as_closed_and_a_direct_act_is(team, report, browser):
    fill(team, 5)
    team.now = datetime.now(UTC)  # the report goes by the real clock
    with team.transaction() as tx:
        ledger = team.ledger()
        operations.reopen(tx, ledger["T-2"], TERMINAL)
        operations.close(tx, ledger["T-1"], Status.CANCELLED, TERMINAL)
    browser.open(report())
    assert browser.texts("#flow .value") == ["0", "1"]
    assert browser.texts(".done_lately") == []


def test_a_waiting_digest_is_marked_and_stays_out_of_the_list(team, report, browser):
    fill(team, 5)
    team.wait_until(march(23))
    done = news_of(team.ledger()["T-1"], team.say(PRIYA, "Sent."), status=Status.DONE)
    team.draft(new_todo(team.say(TOM, "I'll book the venue."), "Book the venue"), done)
    browser.open(report())
    assert browser.texts(".waits")[0].startswith("Waiting for approval")
    assert browser.texts(".part.new strong") == ["Book the venue"]
    assert browser.texts(".todo summary code") == ["T-3", "T-1", "T-5", "T-4"]


def test_suggestions_are_folded_until_opened(team, report, browser):
    team.draft(suggestions=[weak(new_todo(team.say(TOM, "I might redo the logo"), "Redo the logo"))])
    browser.open(report(), width=320)
    assert browser.texts(".possibly h3") == ["Possibly 1"]
    assert browser.texts(".possibly .quote") == []
    browser.click(".possibly summary")
    assert "I might redo the logo" in browser.texts(".possibly .quote")[0]
