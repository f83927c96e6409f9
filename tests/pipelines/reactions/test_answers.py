"""What a reaction means, whose counts, and what taking it back undoes."""

import pytest

from domain.proposals import projected
from pipelines.todos.pending import pending_changes
from tests.support.model.weeks import answer, entry
from tests.support.sample_team import ANA, PRIYA, TOM, WEI

REQUEST = "Tom, can you fix the signup redirect by Thursday?"
PROMISE = "I'll send the budget to finance by Thursday."


def outcome(proposal):
    return [(c.after.owner, c.after.status, c.after.accepted, c.needs_decision) for c in proposal.changes]


def approved(team, sender, text):
    said = team.say(sender, text)
    team.approve(team.draft())
    team.wait(days=1)
    return said


@pytest.mark.parametrize("text", [REQUEST, "@Tom Becker 麻烦周四前修一下注册跳转的问题"])
def test_the_asked_persons_thumb_accepts_and_the_evidence_quotes_the_request(team, text):
    asked = team.say(ANA, text)
    team.react(asked, TOM, emoji="👍")
    proposal = team.draft()
    assert outcome(proposal) == [(TOM, "open", True, False)]
    assert [(c.message, c.quote, c.actor) for c in proposal.changes[0].evidence] == [
        (asked.message, text, ANA),
        (asked.message, text, TOM),
    ]
    assert proposal.coverage.messages == 1
    assert "👍 from Tom Becker" in team.section(proposal, "new")[0].text


@pytest.mark.parametrize("emoji", ["👍", "✅"])
@pytest.mark.parametrize("text", [REQUEST, "Can someone fix the signup redirect by Thursday?"])
def test_anyone_elses_reaction_changes_nothing(team, text, emoji):
    said = team.say(ANA, text)
    team.react(said, WEI, emoji=emoji)
    first = team.draft()
    assert [(c.after.owner == WEI, c.after.is_open, len(c.evidence)) for c in first.changes] == [(False, True, 1)]
    team.approve(first)
    team.react(said, ANA, emoji=emoji)
    assert team.draft().changes == ()


@pytest.mark.parametrize("is_late", [False, True])
@pytest.mark.parametrize(("reactor", "owner"), [(TOM, TOM), (WEI, None)])
def test_a_request_that_names_nobody_asks_the_person_it_replies_to(team, reactor, owner, is_late):
    problem = team.say(TOM, "The signup redirect is broken again")
    asked = team.say(ANA, "Can you fix it by Friday?", reply_to=problem.message)
    if is_late:
        team.approve(team.draft())
    team.react(asked, reactor, emoji="👍")
    team.draft()
    with team.transaction(write=False) as tx:
        [todo] = projected(team.ledger().values(), pending_changes(tx)).values()
    assert (todo.owner, todo.accepted) == (owner, owner is not None)

    team.react(asked, reactor, emoji="👍", remove=True)
    with team.transaction(write=False) as tx:
        [todo] = projected(team.ledger().values(), pending_changes(tx)).values()
    assert (todo.owner, todo.accepted) == (None, False)


def test_a_refusal_in_words_outweighs_the_thumb(team):
    team.react(team.say(ANA, REQUEST), TOM, emoji="👍")
    team.say(TOM, "Sorry, I can't, I'm away this week.")
    proposal = team.draft()
    assert proposal.changes == ()
    assert [suggestion.change.after.owner for suggestion in proposal.suggestions] == [None]


def test_a_late_thumb_is_news_once_and_marks_the_todo_accepted(team):
    asked = approved(team, ANA, REQUEST)
    team.react(asked, TOM, emoji="👍")
    proposal = team.draft()
    assert "accepted" in team.section(proposal, "changed")[0].text
    team.approve(proposal)
    assert team.todo("T-1").accepted
    team.react(asked, TOM, emoji="👌")
    assert team.draft().changes == ()


@pytest.mark.both_databases
@pytest.mark.parametrize(("sender", "text"), [(TOM, PROMISE), (ANA, REQUEST)])
def test_the_owners_late_tick_is_proposed_and_closes_only_when_approved(team, sender, text):
    team.react(approved(team, sender, text), TOM)
    digest = team.digest()
    assert "✅ from Tom Becker" in digest.text
    assert team.todo("T-1").is_open
    team.press(digest, "Approve all", ANA)
    assert team.todo("T-1").status == "done"
    assert "✅ from Tom Becker" in team.ask(TOM, "why T-1").text


def test_a_rejected_tick_is_not_proposed_again(team):
    said = approved(team, TOM, PROMISE)
    team.react(said, TOM)
    team.press(team.digest(), "Reject all", ANA)
    team.react(said, TOM)
    assert team.draft().changes == ()


def test_a_tick_under_somebody_elses_new_date_only_agrees(team):
    team.say(TOM, PROMISE)
    moved = team.say(ANA, "Let's move the budget to Friday.")
    team.react(moved, TOM)
    [change] = team.draft().changes
    assert moved.message in [cited.message for cited in change.evidence]
    assert change.after.is_open


def test_a_tick_that_later_words_overtake_is_only_suggested(team):
    team.react(approved(team, TOM, PROMISE), TOM)
    team.say(TOM, "I'm moving the budget to Friday.")
    proposal = team.draft()
    assert [change.kind for change in proposal.changes] == ["updated"]
    assert [suggestion.change.kind for suggestion in proposal.suggestions] == ["done"]


def test_under_a_list_a_tick_needs_a_decision_or_is_only_suggested(team):
    notes = "Action items:\n- Priya to send the budget\n- Tom to fix the signup redirect\n- Tom to book the venue"
    said = approved(team, ANA, notes)
    team.react(said, PRIYA)
    team.react(said, TOM)
    proposal = team.draft()
    assert outcome(proposal) == [(PRIYA, "done", True, True)]
    assert [suggestion.change.after.owner for suggestion in proposal.suggestions] == [TOM, TOM]


@pytest.mark.parametrize(("sender", "text", "is_doubtful"), [(TOM, PROMISE, False), (ANA, REQUEST, True)])
def test_telegrams_stand_in_for_a_tick_is_plain_only_under_ones_own_words(team, sender, text, is_doubtful):
    team.react(approved(team, sender, text), TOM, emoji="💯")
    assert outcome(team.draft()) == [(TOM, "done", True, is_doubtful)]


@pytest.mark.both_databases
def test_a_removed_tick_is_not_read_and_counts_when_given_again(team):
    said = approved(team, TOM, PROMISE)
    team.react(said, TOM)
    given = team.now
    team.wait(minutes=1)
    team.react(said, TOM, remove=True)
    team.now, now = given, team.now
    team.react(said, TOM)  # the first report, repeated late
    team.now = now
    assert team.draft().changes == ()
    team.react(said, TOM)
    assert outcome(team.draft()) == [(TOM, "done", True, False)]


def test_removing_a_tick_takes_it_out_of_the_waiting_digest_and_outdates_its_buttons(team):
    old = approved(team, TOM, PROMISE)
    new = team.say(ANA, REQUEST)
    for said in (old, new):
        team.react(said, TOM)
    waiting = team.draft()
    assert [change.after.status for change in waiting.changes] == ["done", "done"]
    for said in (old, new):
        team.react(said, TOM, remove=True)
    revised = team.stored(waiting)
    assert outcome(revised) == [(TOM, "open", False, False)]
    assert revised.revision > waiting.revision
    assert [cited.reaction for cited in revised.changes[0].evidence] == [None]


def test_a_tick_outlasts_a_corrected_typo_but_not_its_message(team):
    said = team.say(TOM, PROMISE.replace("finance", "finnance"))
    team.react(said, TOM)
    digest = team.digest()
    team.edit_message(said, PROMISE)
    assert "✅ from Tom Becker" in team.posts_in(digest.chat)[-1].text
    assert "finnance" not in team.posts_in(digest.chat)[-1].text
    team.inbox.deleted(said.chat, said.message)
    team.run_jobs()
    team.press(team.posts_in(digest.chat)[-1], "Reject all", ANA)
    assert team.draft().changes == ()


def test_work_that_is_ticked_while_its_digest_waits_is_not_sent_to_its_owner(team):
    said = team.say(TOM, PROMISE)
    digest = team.digest()
    team.react(said, TOM)
    team.press(digest, "Approve all", ANA)
    assert not [post for post in team.posts if "Your todos" in post.text]
    assert [change.after.status for change in team.draft().changes] == ["done"]


@pytest.mark.parametrize(("reactor", "status"), [(TOM, "done"), (WEI, "open")])
@pytest.mark.parametrize("claimed", ["open", "done"])
def test_a_model_is_shown_reactions_and_code_decides_whose_count(team, reactor, status, claimed):
    team.start_model()
    team.react(team.say(ANA, REQUEST), reactor)
    team.model.queue(answer(entry("Fix the signup redirect", owner="Tom Becker", status=claimed)))
    assert [change.after.status for change in team.draft().changes] == [status]
    name = {TOM: "Tom Becker", WEI: "Wei Chen"}[reactor]
    assert f"(✅ by {name}): Tom, can you" in str(team.model.requests[-1])


def test_a_late_tick_costs_no_model_call(team):
    said = approved(team, TOM, PROMISE)
    team.start_model()
    team.react(said, TOM)
    proposal = team.draft()
    assert (outcome(proposal), proposal.coverage.caveats) == ([(TOM, "done", True, False)], ())
    assert not team.model.requests
