"""The digest's folded section of candidates too weak to be changes."""

from dataclasses import replace

import pytest

from agent.extractors.builtin.extractor import BuiltinExtractor
from domain.errors import DeclinedError
from domain.events import Chat
from domain.extraction import Extraction
from domain.proposals import ProposalState
from domain.todos import Evidence, Status
from pipelines.digest import review
from pipelines.digest.approver_reminders import remind_approvers
from pipelines.inbox.home_page import home_page
from storage import chats, proposals
from tests.support.changes import ScriptedExtractor, new_todo, news_of, weak
from tests.support.sample_team import ANA, DESIGN, PRIYA, REVIEW, TOM, march


def maybe(team, title, confidence=0.2, **fields):
    return weak(new_todo(team.say(TOM, f"I might {title.lower()}"), title, **fields), confidence)


def promise(team, title="Send the budget", **fields):
    return new_todo(team.say(PRIYA, f"I'll {title.lower()}"), title, **fields)


def perhaps_done(team, todo, confidence=0.2):
    return weak(news_of(todo, team.say(PRIYA, "That went out, I think"), status=Status.DONE), confidence)


def titles(proposal):
    return [suggestion.change.after.title for suggestion in proposal.suggestions]


def take(team, proposal, label):
    return team.review(review.take, proposal, label)[0]


def waiting(team):
    [proposal] = team.read(proposals.waiting, team.config.name)
    return proposal


def test_they_cost_one_button_and_no_id_until_an_approver_takes_one_in(team):
    post = team.digest(promise(team), suggestions=[maybe(team, "Redo the logo"), maybe(team, "Call the bank")])
    assert "logo" not in post.text
    team.press(post, "Possibly (2) ›", TOM)
    assert "P-1 Redo the logo\nA new todo? · Tom Becker · no date\n“I might redo the logo”" in post.text
    assert "Only an approver" in team.press(post, "Take in", TOM)

    unchanged = post.snapshot()
    assert team.press(post, "Take in", ANA, todo="P-2") == "P-2 is now in the draft, as T-2."
    assert "older revision" in team.press(unchanged, "Take in", ANA, todo="P-2")
    assert team.sections(waiting(team)) == {"new": ["T-1", "T-2"], "possibly": ["P-1"]}

    team.press(post, "Approve all", ANA)
    assert [todo.title for todo in team.ledger().values()] == ["Send the budget", "Call the bank"]
    assert "T-2 Call the bank" in team.posts[-1].text
    assert post.labels == []


def test_taking_in_the_last_one_returns_to_the_digest(team):
    post = team.digest(promise(team), suggestions=[maybe(team, "Redo the logo")])
    team.press(post, "Possibly (1) ›", ANA)
    team.press(post, "Take in", ANA)
    assert "New (2)" in post.text
    assert not [label for label in post.labels if "Possibly" in label]


def test_one_from_a_private_chat_says_which_group_would_see_its_title(team):
    team.configure_person(PRIYA, group=DESIGN)
    suggestion = maybe(team, "Redo the logo", owner=PRIYA)
    with team.db.write() as session:
        chats.save(session, team.config.name, Chat(suggestion.after.chat, "board", private=True))
    [block] = team.section(team.draft(suggestions=[suggestion]), "possibly")
    assert "design would see this title" in block.text


def test_the_five_likeliest_stay_and_new_work_does_not_crowd_out_closures(team):
    todos = [team.add_todo(f"Old work {number}", PRIYA) for number in range(4)]
    new = [maybe(team, f"New work {number}", 0.39 - number / 100) for number in range(6)]
    closures = [perhaps_done(team, todo, 0.2 - number / 100) for number, todo in enumerate(todos)]
    proposal = team.draft(suggestions=[*new, *closures])
    assert titles(proposal) == ["New work 0", "New work 1", "Old work 0", "Old work 1", "Old work 2"]


def test_they_pass_the_same_checks_as_changes(team):
    team.ask(ANA, "never track lunch orders", chat=REVIEW)
    team.add_todo("Book the venue", TOM)
    closed = team.add_todo("Pay the rent", PRIYA, status=Status.CANCELLED)
    refused = promise(team, "Sell the office")
    team.review(review.reject, team.draft(refused))
    misquoted = maybe(team, "Wash the van")
    invented = replace(misquoted.after.evidence[0], quote="never said")
    failing = [
        replace(misquoted, after=replace(misquoted.after, evidence=(invented,))),
        maybe(team, "Paint the door", owner="slack:UNOBODY"),
        maybe(team, "Collect the lunch orders"),
        maybe(team, "Book the venue"),
        maybe(team, "Send the budget", owner=None),
        weak(refused),
        perhaps_done(team, closed),
    ]
    twice = [maybe(team, "Redo the logo") for _ in range(2)]
    assert titles(team.draft(promise(team), suggestions=[*failing, *twice])) == ["Redo the logo"]


def test_two_from_one_sentence_can_both_be_taken_in(team):
    said = team.say(TOM, "I might redo the logo and call the bank")
    proposal = team.draft(suggestions=[weak(new_todo(said, title)) for title in ("Redo the logo", "Call the bank")])
    assert team.sections(take(team, take(team, proposal, "P-1"), "P-2")) == {"new": ["T-1", "T-2"]}


@pytest.mark.parametrize("is_taken", [True, False])
def test_a_weak_closure_counts_only_when_taken_in_be_the_todo_known_moved_or_new(team, is_taken):
    team.ask(ANA, "remember that Tom owns budgets", chat=REVIEW)
    known, moved = team.add_todo("Book the venue", PRIYA), team.add_todo("Pay the rent", PRIYA)
    move = news_of(moved, team.say(PRIYA, "The rent moves to Friday"), due=march(13))
    new = promise(team, "Send  the budget", owner=None)  # the checks alter its title and its owner
    proposal = team.draft(move, new, suggestions=[perhaps_done(team, todo) for todo in (known, move.after, new.after)])
    assert "Is T-3 done? · Tom Becker\n“That went out, I think”" in team.section(proposal, "possibly")[2].text

    for label in ("P-1", "P-2", "P-3") * is_taken:
        proposal = take(team, proposal, label)
    team.approve(proposal)

    status = Status.DONE if is_taken else Status.OPEN
    found = [(todo.status, todo.due, len(todo.evidence) - is_taken) for todo in team.ledger().values()]
    assert found == [(status, None, 0), (status, march(13), 1), (status, None, 1)]


def test_a_weak_closure_of_a_dropped_todo_cannot_be_taken_in_until_that_is_put_back(team):
    new = promise(team)
    dropped = team.review(review.drop, team.draft(new, suggestions=[perhaps_done(team, new.after)]), "T-1")
    with pytest.raises(DeclinedError, match="P-1 no longer applies"):
        take(team, dropped, "P-1")
    assert team.sections(take(team, team.review(review.keep, dropped, "T-1"), "P-1")) == {"done": ["T-1"]}


@pytest.mark.both_databases
@pytest.mark.parametrize("decision", ["Approve all", "Reject all"])
def test_one_that_was_left_out_does_not_come_back_and_does_not_bind_stronger_news(team, decision):
    said = team.say(TOM, "I might redo the logo")
    logo = new_todo(said, "Redo the logo")
    team.press(team.digest(promise(team), suggestions=[weak(logo)]), decision, ANA)

    team.edit_message(said, "I might redo the logo :)")
    assert team.digest(suggestions=[weak(logo)]).text.startswith("A quiet week")

    evidence = (Evidence.of(said), Evidence.of(team.say(TOM, "Yes, I will")))
    assert "T-2 Redo the logo" in team.digest(new_todo(said, "Redo the logo", evidence=evidence)).text


def test_a_digest_of_only_suggestions_is_no_quiet_week_and_nobody_is_reminded_of_it(team):
    post = team.digest(suggestions=[maybe(team, "Redo the logo")])
    assert "quiet" not in post.text
    assert "No decision is needed" in post.text

    def reminders():
        before = len(team.posts)
        remind_approvers(team.app)
        team.run_jobs()
        return len(team.posts) - before

    team.wait(days=4)
    assert (reminders(), home_page(team.app, ANA).buttons) == (0, ())
    take(team, waiting(team), "P-1")
    assert reminders() == 1


def test_a_digest_of_only_suggestions_waits_until_there_is_more_to_show_or_they_are_old(team):
    team.add_todo("Pay the rent", PRIYA, due=march(13))
    team.digest(suggestions=[maybe(team, "Redo the logo")])
    first = waiting(team)
    team.digest()
    assert waiting(team) == first

    team.wait_until(march(16))
    team.digest()
    assert team.sections(waiting(team)) == {"possibly": ["P-1"], "overdue": ["T-1"]}


def test_they_lapse_after_thirty_days(team):
    team.digest(suggestions=[maybe(team, "Redo the logo")])
    first = waiting(team)
    team.wait(days=30)
    assert team.digest().text.startswith("A quiet week")
    assert team.stored(first).state is ProposalState.MERGED


def test_new_suggestions_join_a_waiting_digest_and_its_buttons_stay_good(team):
    post = team.digest(promise(team), suggestions=[maybe(team, "Redo the logo")])
    team.press(post, "Possibly (1) ›", ANA)
    as_it_was = post.snapshot()

    assert "1 more under Possibly" in team.digest(suggestions=[maybe(team, "Call the bank", 0.3)]).text
    assert "P-2 Call the bank" in post.text
    team.press(as_it_was, "Take in", ANA)
    assert waiting(team).changes[-1].after.title == "Redo the logo"


def test_a_later_digest_takes_over_those_that_nothing_has_overtaken(team):
    silent, spoken_of, cancelled = (team.add_todo(title, PRIYA) for title in ("Pay rent", "Book venue", "Buy ink"))
    logo, bank = maybe(team, "Redo the logo"), maybe(team, "Look into it")
    closures = [perhaps_done(team, todo) for todo in (silent, spoken_of, cancelled)]
    team.draft(promise(team), suggestions=[logo, bank, *closures])

    team.ask(ANA, "cancel T-3", chat=REVIEW)
    firm = (*bank.after.evidence, Evidence.of(team.say(TOM, "I'll call the bank about it")))
    later = team.draft(
        replace(bank, after=replace(bank.after, title="Call the bank", evidence=firm), confidence=0.9),
        news_of(spoken_of, team.say(PRIYA, "Still waiting for the venue")),
    )

    assert titles(later) == ["Redo the logo", "Pay rent"]


def test_one_goes_when_its_message_is_edited_or_deleted(team):
    said = [team.say(TOM, f"I might do job {number}") for number in range(3)]
    post = team.digest(promise(team), suggestions=[weak(new_todo(event, event.text[8:])) for event in said])
    team.press(post, "Possibly (3) ›", ANA)
    as_it_was = post.snapshot()

    team.edit_message(said[0], "Never mind")
    team.inbox.deleted(said[1].chat, said[1].message)
    team.run_jobs()

    assert [block.tag for block in post.card.blocks if block.tag] == ["P-3"]
    assert team.press(as_it_was, "Take in", ANA, todo="P-1") == "P-1 is not in this draft."
    assert team.press(as_it_was, "Approve all", ANA) == "Approved."


def test_one_that_was_taken_in_outlives_an_edit_that_leaves_it_weak(team):
    said = team.say(TOM, "I migth redo the logo")
    team.digest(suggestions=[weak(new_todo(said, "Redo the logo"))])
    take(team, waiting(team), "P-1")

    mended = replace(said, text="I might redo the logo")
    team.app.extractor = lambda _: ScriptedExtractor((), suggestions=[weak(new_todo(mended, "Redo the logo"))])
    team.edit_message(said, mended.text)

    assert [change.evidence[0].quote for change in waiting(team).approvable] == [mended.text]


def test_track_this_takes_the_title_of_a_suggestion(team, monkeypatch):
    said = team.say(TOM, "hm, that logo of ours, maybe one day")
    found = Extraction(suggestions=(weak(new_todo(said, "Redo the logo")),))
    monkeypatch.setattr(BuiltinExtractor, "extract", lambda *_: found)
    assert "Redo the logo" in team.ask(PRIYA, "track this", reply_to=said.message).text
