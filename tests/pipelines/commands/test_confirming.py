"""An approver's own add, track or assign, confirmed where it was asked for."""

from dataclasses import replace

from domain.events import Chat
from domain.platforms import Press
from domain.todos import MAX_NOTE, MAX_TITLE, Evidence
from storage import chats
from tests.support.sample_team import ANA, DESIGN, FINANCE, LAUNCH, PRIYA, REVIEW, TOM, WEI, march

ADD = "add todo: Priya to send the budget by Friday"


def dispatches(team):
    return [post for post in team.posts if post.text.startswith("Your todos")]


def test_the_press_is_the_approval_and_counts_once(team):
    team.configure_person(PRIYA, group=FINANCE)
    card = team.ask(ANA, ADD)
    assert card.text == "Send this?\nT-1 Send the budget\nPriya Nair · due Fri 13 Mar\ngoes to finance"
    assert (team.ledger(), dispatches(team)) == ({}, [])

    seen = card.snapshot()
    team.press(card, "Confirm", ANA)
    assert "Already approved" in team.press(seen, "Confirm", ANA)
    assert (card.text.splitlines()[0], card.labels) == ("✅ Confirmed by Ana Ruiz.", [])
    assert (team.todo("T-1").due, [post.chat for post in dispatches(team)]) == (march(13), [FINANCE])
    assert team.posts_in(REVIEW) == []


def test_only_an_approver_decides_and_only_on_that_card(team):
    team.configure(approvers=(ANA, WEI))
    card = team.ask(ANA, ADD)
    for label in ("Confirm", "Cancel"):
        assert "Only an approver" in team.press(card, label, PRIYA)
    assert "does not belong" in team.press(replace(card, chat=DESIGN), "Confirm", ANA)
    other = team.propose(("Book the venue", TOM, None))
    for post in (card, other):
        assert "does not belong" in team.inbox.press(Press("confirm|2|1|0", ANA, post.chat, post.id)).notice

    team.press(card, "Cancel", WEI)
    assert card.text.startswith("✖ Cancelled by Wei Chen")
    assert (team.ledger(), dispatches(team)) == ({}, [])


def test_anybody_elses_request_goes_to_the_review_chat(team):
    assert team.ask(TOM, ADD).labels == []
    assert "Approve all" in team.posts_in(REVIEW)[0].labels


def test_an_unconfirmed_request_joins_the_next_digest(team):
    card = team.ask(ANA, ADD)
    team.say(TOM, "I'll book the venue by Friday.")
    assert "Send the budget" in team.digest().text
    assert (card.text.splitlines()[0], card.labels) == ("This is now up for approval in the review chat.", [])


def test_a_request_that_is_revised_moves_to_the_review_chat(team):
    card = team.ask(ANA, ADD)
    seen = card.snapshot()
    team.ask(ANA, "rename 1 to Send the layoff budget", chat=REVIEW)
    assert "older revision" in team.press(seen, "Confirm", ANA)
    assert (card.text, card.labels) == ("This is now up for approval in the review chat.", [])
    team.press(team.posts_in(REVIEW)[0], "Approve all", ANA)
    assert team.todo("T-1").title == "Send the layoff budget"
    assert card.text == "✅ Confirmed by Ana Ruiz."


def test_the_card_shows_nothing_of_other_chats(team):
    with team.db.write() as session:
        for chat, name in ((DESIGN, "design"), (FINANCE, "finance")):
            chats.save(session, team.config.name, Chat(chat, name, private=True))
    team.configure_person(PRIYA, group=FINANCE)
    evidence = (Evidence(DESIGN, "1", "between us, money is tight", team.now, TOM),)
    team.add_todo("Book the venue", TOM, chat=DESIGN, sent_to=(LAUNCH,), evidence=evidence)
    team.add_todo("Order the cake", TOM, chat=DESIGN, sent_to=(LAUNCH,), evidence=evidence, note="a cheap one")

    assert team.ask(ANA, "assign T-1 to Priya").text.splitlines()[1:] == [
        "T-1 Book the venue",
        "Tom Becker → Priya Nair · no date",
        "goes to the owner's group",
        "⚠ It comes from a private chat, and another chat would see it.",
    ]
    assert team.ask(ANA, "assign T-2 to Priya").labels == []
    assert "a cheap one" in team.posts_in(REVIEW)[0].text


def test_a_handover_that_was_overtaken_says_so(team):
    team.add_todo("Book the venue", TOM)
    card = team.ask(ANA, "assign T-1 to Priya")
    team.ask(ANA, "assign T-1 to nobody")
    team.press(card, "Confirm", ANA)
    assert "T-1 had changed meanwhile, and was not sent." in card.text
    assert dispatches(team) == []


def test_the_longest_todos_fit_and_more_go_to_the_review_chat(team):
    ids = [team.add_todo("🎉" * MAX_TITLE, TOM, note="🎉" * MAX_NOTE).id for _ in range(9)]
    assert "Confirm" in team.ask(ANA, f"assign {' '.join(ids[:2])} to Priya", chat=REVIEW).labels
    assert "Approve all" in team.ask(ANA, f"assign {' '.join(ids)} to Wei", chat=REVIEW).labels
