"""What an approver is shown and can choose before the press. No card needs the tracker, so there is no server."""

import csv
import io
from dataclasses import replace

import pytest

from bot.cli.terminal.review_commands import parse_review_command
from bot.cli.terminal.review_prompt import review_proposal
from bot.cli.terminal.screen import Screen
from bot.output.formats.ledger_json import todo_json
from bot.output.formats.markdown import as_markdown
from bot.output.formats.spreadsheet import as_csv
from bot.output.report.page import render_report
from domain.issue_links import LinkState, TrackerState
from domain.todos import Evidence, IssueRef, Status
from domain.trackers import Project, TrackerSettings
from pipelines.core.jobs import Job
from storage import issue_links
from tests.support.changes import new_todo, news_of
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, REVIEW, TOM, WEI

GITHUB = TrackerSettings("github", "acme/launch")
CREATE, LOOK_UP = LinkState.TO_CREATE, LinkState.TO_LOOK_UP
WORK = [("Book the venue", TOM, None), ("Send the budget", PRIYA, None)]


@pytest.fixture(autouse=True)
def _with_github(team):
    team.configure(tracker=GITHUB)
    team.configure_person(TOM, tracker_accounts=("github:tom-b",))
    with team.jobs.held(Job.SYNC):
        yield


def requested(team):
    """What the next sync would do, by todo."""
    return {link.todo: link.state for link in team.read(issue_links.in_state, "launch", CREATE, LOOK_UP)}


def digest_of(team, *promises):
    return team.digest(*(new_todo(team.say(who, f"I'll {title.lower()}"), title) for who, title in promises))


def test_the_card_says_what_is_created_where_and_one_press_is_enough(team):
    card = team.propose(*WORK)
    assert "It creates 2 issues in acme/launch on GitHub." in card.text
    assert "unassigned issue: Priya Nair has no GitHub account" in card.text
    assert "Tom Becker has no" not in card.text
    assert requested(team) == {}
    team.press(card, "Approve all", ANA)
    assert requested(team) == {"T-1": CREATE, "T-2": CREATE}


def test_a_public_repository_is_named_as_public_on_every_card(team):
    with team.transaction() as tx:
        state = TrackerState(GITHUB, team.now, project=Project("acme/launch", "launch", is_public=True))
        issue_links.save_tracker_state(tx.session, "launch", state)
    card = team.propose(*WORK)
    assert "acme/launch on GitHub, which is public" in card.text
    assert "which is public" in team.ask(ANA, "add todo: Tom to order flyers").text
    assert not team.read(issue_links.last_tracker_state, "launch").public_accepted
    team.press(card, "Approve all", ANA)
    assert team.read(issue_links.last_tracker_state, "launch").public_accepted


def test_an_early_card_says_what_is_created(team):
    team.say(TOM, "I'll book the venue by tomorrow.")
    team.follow(minutes=1)
    [card] = team.follow(minutes=20)
    assert "It creates 1 issue in acme/launch on GitHub." in card.text


def test_the_terminal_says_it_too_and_takes_the_same_words(team, capsys):
    draft = team.draft(*(new_todo(team.say(TOM, f"I'll do: {title}"), title) for title, _, _ in WORK))
    review_proposal(team.app, Screen(wrap=False), draft, yes=True, typed="keep 1 out")
    shown = capsys.readouterr().out
    assert all(f"offers to create {n} in acme/launch on GitHub" in shown for n in ("2 issues", "1 issue"))
    assert [todo.to_tracker for todo in team.ledger().values()] == [False, None]
    assert parse_review_command("keep 1 out") == parse_review_command("link 1 #9") == (None, [])


def test_a_team_without_a_tracker_is_shown_nothing_of_it(team):
    team.configure(tracker=None)
    card = digest_of(team, (TOM, "Fix issue #26"))
    asked = team.ask(ANA, "add todo: Tom to order flyers")
    assert "issue" not in f"{card.text} {card.labels} {asked.text} {asked.labels}".replace("issue #26", "")
    assert "unlink T-12" not in team.ask(TOM, "help").text
    assert team.ask(ANA, "pick 1", under=card) is None


@pytest.mark.parametrize(("only_picked", "label", "sent"), [(False, "No issue", "T-1"), (True, "Create issue", "T-2")])
def test_a_button_keeps_a_todo_out_or_picks_it(team, only_picked, label, sent):
    team.configure(tracker=replace(GITHUB, only_picked=only_picked))
    card = team.propose(*WORK)
    team.press(card, "GitHub issues…", TOM)
    assert team.press(card, label, TOM, todo="T-2") == "Only an approver can do that."
    team.press(card, label, ANA, todo="T-2")
    assert "It creates 1 issue in" in card.text
    team.press(card, "Approve all", ANA)
    assert (requested(team), len(team.ledger())) == ({sent: CREATE}, 2)


def test_a_long_digest_keeps_its_pages_and_every_issue_can_be_reached(team):
    card = team.propose(*((f"Book room {n}", PRIYA, None) for n in range(9)))
    assert (card.labels.count("Drop"), card.card.fits) == (8, True)
    team.press(card, "GitHub issues…", ANA)
    team.press(card, next(label for label in card.labels if "Next" in label), ANA)
    team.press(card, "No issue", ANA, todo="T-9")
    assert "Create issue" in card.labels


def test_typed_choices_in_either_language_apply_all_or_none(team):
    card = team.propose(*WORK, ("Order flyers", WEI, None), ("Fix the login", TOM, None))
    assert "not an issue of acme/launch" in team.ask(ANA, "keep 2 out, link 4 acme/site#9", under=card).text
    assert "It creates 4 issues" in card.text
    answer = team.ask(ANA, "keep 1 and 2 out of GitHub, link 4 #9, 3 不建立議題; 把 2 发到 GitHub", under=card)
    assert answer.text == "✓ T-1, T-2: no issue · T-4: link to acme/launch#9 · T-3: no issue · T-2: new issue"
    assert team.ask(ANA, "unlink T-4", chat=REVIEW).text == "✓ T-4: link removed"
    team.press(team.digest(new_todo(team.say(TOM, "I'll print the badges"), "Print the badges")), "Approve all", ANA)
    assert requested(team) == {"T-2": CREATE, "T-4": CREATE, "T-5": CREATE}


def test_a_link_is_shown_before_approval_and_can_be_removed(team):
    card = digest_of(team, (TOM, "Fix #26"), (WEI, "Fix #27"))
    assert "acme/launch#26 · to be linked" in card.text
    assert "It links 2 existing issues, which close with their todos." in card.text
    team.press(card, "GitHub issues…", ANA)
    team.press(card, "Remove link", ANA, todo="T-2")
    team.press(card, "Approve all", ANA)
    assert requested(team) == {"T-1": LOOK_UP, "T-2": CREATE}


def test_an_issue_goes_to_one_todo_only(team):
    card = digest_of(team, (WEI, "Test the fix for #26"), (TOM, "Fix #26"))
    assert "It gets no issue, since another todo has acme/launch#26." in card.text
    team.press(card, "Approve all", ANA)
    team.press(digest_of(team, (PRIYA, "Finish #26")), "Approve all", ANA)
    assert "Another todo has" in team.ask(ANA, "link T-3 #26").text
    assert requested(team) == {"T-2": LOOK_UP}


@pytest.mark.parametrize(
    ("only_picked", "label", "sent"),
    [(False, "Confirm", True), (False, "Confirm, no issue", False), (True, "Confirm, with issue", True)],
)
def test_an_approvers_own_request_takes_one_press_with_an_issue_or_without(team, only_picked, label, sent):
    team.configure(tracker=replace(GITHUB, only_picked=only_picked))
    card = team.ask(ANA, "add todo: Priya to order flyers")
    assert "acme/launch on GitHub" in card.text
    assert "Priya Nair has no GitHub account" in card.text
    team.press(card, label, ANA)
    assert card.text.startswith("✅ Confirmed")
    assert (bool(requested(team)), list(team.ledger())) == (sent, ["T-1"])


def test_a_typed_todo_is_linked_too(team):
    team.press(team.ask(ANA, "add todo: Tom to fix issue #26"), "Confirm", ANA)
    assert requested(team) == {"T-1": LOOK_UP}


def test_a_todo_that_was_kept_out_is_sent_later_only_by_an_approvers_press(team):
    team.press(team.ask(ANA, "add todo: Tom to order flyers"), "Confirm, no issue", ANA)
    assert "Only the owner" in team.ask(WEI, "send T-1 to GitHub").text
    assert "asked the approvers" in team.ask(TOM, "create an issue for T-1").text
    assert "It creates 1 issue" in team.posts_in(REVIEW)[-1].text
    card = team.ask(ANA, "把 T-1 发到 GitHub")
    assert requested(team) == {}
    team.press(card, "Confirm", ANA)
    assert requested(team) == {"T-1": CREATE}


def test_an_owners_link_waits_for_approval_but_an_unlink_does_not(team):
    team.add_todo("Fix the login", TOM)
    assert "Only the owner" in team.ask(WEI, "link T-1 #26").text
    assert "asked the approvers" in team.ask(TOM, "link T-1 https://github.com/acme/launch/issues/26").text
    assert (requested(team), team.todo("T-1").issue) == ({}, None)
    team.press(team.posts_in(REVIEW)[-1], "Approve all", ANA)
    assert requested(team) == {"T-1": LOOK_UP}
    assert "acme/launch#26 stays as it is" in team.ask(TOM, "解除綁定 T-1").text
    assert (requested(team), team.todo("T-1").issue) == ({}, None)


def test_the_other_meanings_of_link_stay(team):
    team.add_todo("Fix the login", TOM)
    team.ask(TOM, "link T-1 https://github.com/acme/launch/pull/26")
    assert (len(team.todo("T-1").links), team.todo("T-1").issue) == (1, None)
    assert f"link {TOM}" in team.ask(TOM, "link").text


def test_a_key_from_another_chat_is_not_shown_before_approval(team):
    here, there = team.say(TOM, "I'll fix the login"), team.say(TOM, "I'll fix the login, see #26", chat=DESIGN)
    card = team.digest(new_todo(here, "Fix the login", evidence=(Evidence.of(here), Evidence.of(there))))
    assert "#26" in card.text
    assert "#26" not in team.ask(TOM, "show T-1", chat=LAUNCH).text


def test_lists_and_exports_show_the_key_and_its_state_only_where_set(team):
    issue = IssueRef("acme/launch#26", "https://github.com/acme/launch/issues/26", "=<b>@open")
    listed = [team.add_todo("Fix the login", TOM, issue=issue), team.add_todo("Book the venue", TOM)]
    spans = [span for block in team.ask(TOM, "todos").card.blocks for line in block.lines for span in line]
    assert [(span.text, span.url) for span in spans if span.url] == [(issue.key, issue.url)]
    with team.transaction(write=False) as tx:
        assert [todo_json(todo, tx.roster)["issue"] for todo in listed] == [{"key": issue.key, "url": issue.url}, None]
        rows = list(csv.reader(io.StringIO(as_csv(tx.view, listed).decode())))
        assert [row[-3:] for row in rows[1:]] == [[issue.key, issue.url, "'=<b>@open"], ["", "", ""]]
        assert f"]({issue.url})" in as_markdown(tx.view, listed).decode()
        assert f'href="{issue.url}"' in (page := render_report(tx))
        assert "<b>@open" not in page


def test_a_listed_todo_is_unlinked_at_once_from_a_digest_that_would_close_its_issue(team):
    todo = team.add_todo("Fix the login", TOM, issue=IssueRef("acme/launch#26", state="open"))
    card = team.digest(news_of(todo, team.say(TOM, "Fixed the login"), status=Status.DONE))
    assert "acme/launch#26 · open" in card.text
    team.ask(ANA, "unlink 1", under=card)
    assert "#26" not in card.text
    team.press(card, "Approve all", ANA)
    assert (team.todo("T-1").status, team.todo("T-1").issue, requested(team)) == (Status.DONE, None, {})
