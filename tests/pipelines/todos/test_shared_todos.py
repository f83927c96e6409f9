"""Todos with several owners, and those of which each member of a group does their own."""

from dataclasses import replace

import pytest

from domain.changes import Change
from domain.deliveries import Purpose
from domain.events import Chat
from domain.people import Person
from domain.todos import Status, Todo
from pipelines.privacy.person_export import export_person
from pipelines.todos import proposing
from storage import chats, deliveries, opt_outs
from tests.support.sample_team import ANA, DESIGN, FINANCE, LAUNCH, PEOPLE, PRIYA, REVIEW, TOM, WEI, march


def propose(team, *owners, by_each=False):
    with team.transaction() as tx:
        todo = Todo("Fill in the survey", LAUNCH, team.now, tx.next_todo_id(), due=march(13))
        proposing.propose_changes(tx, [Change(None, todo.with_owners(owners, by_each=by_each))], ANA)
    team.run_jobs()
    return team.posts_in(REVIEW)[-1]


def share(team, *owners, by_each=False):
    team.press(propose(team, *owners, by_each=by_each), "Approve all", ANA)
    return team.posts_in(LAUNCH)[-1]


def pinged(post):
    return {account for block in post.card.blocks for line in block.lines for span in line for account in span.ping}


def edit(team, digest, **values):
    return team.press(digest, "Edit", ANA, values=values)


@pytest.fixture
def survey(team):
    return share(team, PRIYA, TOM, WEI, by_each=True)


def test_each_owners_group_is_sent_the_todo_once_and_the_approver_sees_where(team):
    team.configure_person(WEI, group=FINANCE)
    digest = propose(team, PRIYA, TOM, WEI)
    assert "Priya Nair, Tom Becker, Wei Chen · due Fri 13 Mar · goes to launch, finance" in digest.text
    assert "2 groups" in digest.text
    assert team.posts_in(LAUNCH) == team.posts_in(FINANCE) == []

    team.press(digest, "Approve all", ANA)

    [launch], [finance] = team.posts_in(LAUNCH), team.posts_in(FINANCE)
    assert (launch.text.count("T-1"), pinged(launch), pinged(finance)) == (1, {PRIYA, TOM}, {WEI})
    assert "with Wei Chen" in launch.text
    assert "with Priya Nair, Tom Becker" in finance.text
    assert team.todo("T-1").sent_to == (LAUNCH, FINANCE)


def test_a_group_configured_after_the_card_was_drawn_is_not_sent_the_todo(team):
    digest = propose(team, PRIYA, TOM)
    team.configure_person(TOM, group=FINANCE)
    team.press(digest, "Approve all", ANA)
    assert (team.posts_in(FINANCE), pinged(team.posts_in(LAUNCH)[0])) == ([], {PRIYA, TOM})


def test_any_owner_of_joint_work_sees_it_and_may_move_and_finish_it(team):
    post = share(team, PRIYA, TOM)
    assert "Fill in the survey" in team.ask(TOM, "my todos", chat=TOM).text
    assert "Fill in the survey" in team.inbox.home(TOM).text
    assert "Fill in the survey" not in team.ask(WEI, "my todos", chat=WEI).text
    assert "Only the owner" in team.press(post, "Done", WEI)

    team.ask(TOM, "due T-1 20 March")
    team.press(post, "Done", TOM)

    assert (team.todo("T-1").due, team.todo("T-1").status) == (march(20), Status.DONE)


def test_not_mine_takes_off_only_the_owner_who_pressed_it(team):
    post = share(team, PRIYA, TOM)
    assert "aren't one of the owners" in team.press(post, "Not mine", ANA)
    team.press(post, "Not mine", PRIYA)
    assert "aren't one" not in team.press(post, "Done", TOM)
    assert team.todo("T-1").owners == (TOM,)
    assert "It stays with Tom Becker" in team.posts_in(REVIEW)[-1].text


def test_a_groups_todo_is_done_when_all_have_ticked_in_whichever_way(team, survey):
    assert team.press(survey, "Done", PRIYA) == team.press(survey, "Done", PRIYA) == "✓ Your part is done."
    assert "1 of 3 done, waiting for Tom Becker, Wei Chen" in survey.text
    assert "Fill in the survey" not in team.ask(PRIYA, "my todos", chat=PRIYA).text

    team.react(survey, TOM)
    assert "Your part is done" in team.posts_in(LAUNCH)[-1].text
    assert team.todo("T-1").is_open

    assert "Marked as done" in team.ask(WEI, "done T-1").text
    assert team.todo("T-1").status is Status.DONE
    assert "ticked by Tom Becker" in team.ask(ANA, "why T-1", chat=REVIEW).text


def test_undo_takes_back_only_ones_own_tick(team, survey):
    for member in (PRIYA, TOM, WEI):
        team.press(survey, "Done", member)
    team.press(survey, "Undo", TOM)
    assert (team.todo("T-1").status, team.todo("T-1").waiting_for) == (Status.OPEN, (TOM,))
    assert "haven't ticked" in team.press(survey, "Undo", TOM)


@pytest.mark.parametrize("command", ["drop T-1", "due T-1 20 March"])
def test_one_member_cannot_change_it_for_the_group(team, survey, command):
    before = team.todo("T-1")
    assert "only an approver" in team.ask(TOM, command).text
    assert "only an approver" in team.press(survey, "Close for all", TOM)
    assert team.todo("T-1") == before


def test_an_approver_in_the_group_ticks_with_done_and_closes_with_the_other_button(team):
    post = share(team, ANA, TOM, WEI, by_each=True)
    for member in (ANA, ANA, TOM):
        team.press(post, "Done", member)
    assert team.todo("T-1").waiting_for == (WEI,)

    team.press(post, "Close for all", ANA)
    assert "only an approver" in team.press(post, "Undo", TOM)
    assert team.todo("T-1").status is Status.DONE

    team.press(post, "Undo", ANA)
    assert (team.todo("T-1").status, team.todo("T-1").waiting_for) == (Status.OPEN, (WEI,))


def test_it_is_done_when_the_last_one_missing_withdraws(team, survey):
    team.press(survey, "Done", PRIYA)
    team.press(survey, "Done", TOM)
    team.press(survey, "Not mine", WEI)
    assert team.todo("T-1").status is Status.DONE


def test_one_reminder_pings_those_who_have_not_ticked(team, survey):
    team.press(survey, "Done", PRIYA)
    [[before]] = team.reminders_until(march(14)).values()
    assert (pinged(before), before.text.count("T-1")) == ({TOM, WEI}, 1)

    team.press(before, "Done", TOM)
    [[after]] = team.reminders_until(march(20)).values()
    assert pinged(after) == {WEI}


def test_one_owners_snooze_repeats_the_reminder_for_them_alone(team):
    share(team, PRIYA, TOM)
    [[reminder]] = team.reminders_until(march(13)).values()
    team.press(reminder, "Snooze", TOM)
    [[again]] = team.reminders_until(march(14)).values()
    assert (pinged(reminder), pinged(again)) == ({PRIYA, TOM}, {TOM})


def test_an_overdue_todo_is_sent_again_only_to_those_who_have_not_ticked(team, survey):
    team.press(survey, "Done", PRIYA)
    team.wait_until(march(16))
    team.say(TOM, "I'll book the venue by Friday.", chat=DESIGN)
    team.press(team.digest(), "Approve all", ANA)
    assert pinged(team.posts_in(LAUNCH)[-1]) == {TOM, WEI}


def test_a_tick_that_waits_for_approval_adds_to_those_made_meanwhile_and_pings_nobody(team, survey):
    with team.transaction() as tx:
        proposing.propose_changes(tx, [Change(todo := team.todo("T-1"), todo.ticked_by([PRIYA]))], ANA)
    team.run_jobs()
    digest = team.posts_in(REVIEW)[-1]
    assert "ticked by Priya Nair" in digest.text
    [[reminder]] = team.reminders_until(march(13)).values()
    assert pinged(reminder) == {TOM, WEI}
    team.press(survey, "Done", TOM)
    team.press(survey, "Done", WEI)

    team.press(digest, "Approve all", ANA)

    assert team.todo("T-1").status is Status.DONE
    assert team.read(deliveries.of_proposal, 2, Purpose.DISPATCH) == []


@pytest.mark.parametrize(
    ("names", "owners", "by_each"),
    [
        ("Tom and Wei", (TOM, WEI), False),
        ("Wei, Priya & me", (WEI, PRIYA, ANA), False),
        ("Tom、Wei", (TOM, WEI), False),
        ("everyone", (PRIYA, TOM), True),
    ],
)
def test_assign_takes_several_names_or_everyone_who_writes_in_the_chat(team, names, owners, by_each):
    for member in (PRIYA, TOM):
        team.say(member, "Morning!")
    share(team, PRIYA)
    card = team.ask(ANA, f"assign T-1 to {names}")
    assert team.todo("T-1").owners == (PRIYA,)

    team.press(card, "Confirm", ANA)

    assert (team.todo("T-1").owners, team.todo("T-1").by_each) == (owners, by_each)
    assert pinged(team.posts_in(LAUNCH)[-1]) == set(owners)


def test_assign_says_which_of_several_names_it_does_not_know(team):
    share(team, PRIYA)
    assert "“Zork”" in team.ask(ANA, "assign T-1 to Tom and Zork").text


def test_everyone_is_refused_while_nobody_is_known_to_be_in_the_chat(team):
    share(team, PRIYA)
    assert "don't know yet who is in that chat" in team.ask(ANA, "assign T-1 to everyone").text


@pytest.mark.parametrize(
    ("values", "owners", "by_each"),
    [
        ({"owner": PRIYA, "co_owners": "Tom Becker", "by_each": ""}, (PRIYA, TOM), False),
        ({"owner": WEI, "co_owners": "Tom Becker"}, (WEI, TOM), False),
        ({"owner": "", "co_owners": "Tom Becker"}, (TOM,), False),
        ({"co_owners": "Tom, Wei"}, (PRIYA, TOM, WEI), False),
        ({"co_owners": "-"}, (PRIYA,), False),
        ({"owner": "Wei and Tom"}, (WEI, TOM), False),
        ({"owner": "Priya"}, (PRIYA,), False),
        ({"by_each": "yes"}, (PRIYA, TOM), True),
    ],
)
def test_the_review_form_sets_the_owners(team, values, owners, by_each):
    digest = propose(team, PRIYA, TOM)
    edit(team, digest, **values)
    team.press(digest, "Approve all", ANA)
    assert (team.todo("T-1").owners, team.todo("T-1").by_each) == (owners, by_each)


def test_a_co_owner_acts_and_is_listed_through_a_linked_account(team, survey):
    team.configure_person(TOM, accounts=("slack:U3", TOM))
    assert "Fill in the survey" in team.inbox.home("slack:U3").text
    team.press(survey, "Done", "slack:U3")
    assert team.todo("T-1").waiting_for == (PRIYA, WEI)


def test_two_owners_who_turn_out_to_be_one_person_tick_once(team):
    team.configure(people=(*team.config.people, Person(("slack:U3",), "Tom B.")))
    post = share(team, "slack:U3", TOM, by_each=True)
    people = team.config.people[:-1]
    team.configure(people=tuple(replace(p, accounts=(TOM, "slack:U3")) if p.id == TOM else p for p in people))
    team.press(post, "Done", TOM)
    assert team.todo("T-1").status is Status.DONE


def test_a_request_to_everyone_is_read_from_chat_and_ticked_by_words_and_by_reaction(team):
    for member in (PRIYA, TOM, WEI):
        team.say(member, "Morning!")
    request = team.say(ANA, "Everyone, please fill in the survey by Friday.")
    team.press(team.digest(), "Approve all", ANA)
    team.say(PRIYA, "I've filled in the survey")
    team.react(request, TOM)

    [[reminder]] = team.reminders_until(march(13)).values()
    team.press(team.digest(), "Approve all", ANA)

    assert pinged(reminder) == {WEI}
    assert (team.todo("T-1").status, team.todo("T-1").waiting_for) == (Status.OPEN, (WEI,))


def test_a_withdrawn_reaction_takes_back_only_that_members_waiting_tick(team):
    for member in (PRIYA, TOM):
        team.say(member, "Morning!")
    request = team.say(ANA, "Everyone, please fill in the survey by Friday.")
    team.react(request, PRIYA)
    team.react(request, TOM)
    digest = team.digest()
    team.react(request, TOM, "2", remove=True)
    team.press(digest, "Approve all", ANA)
    assert (team.todo("T-1").status, team.todo("T-1").waiting_for) == (Status.OPEN, (TOM,))


def test_everyone_is_the_platforms_list_of_members_but_nobody_who_asked_not_to_be_read(team):
    with team.db.write() as session:
        chats.set_members(session, LAUNCH, [ANA, PRIYA, TOM, WEI])
        opt_outs.add(session, [TOM], TOM, team.now)
    team.say(ANA, "@channel please fill in the survey by Friday.")
    team.press(team.digest(), "Approve all", ANA)
    assert team.todo("T-1").owners == (PRIYA, WEI)


@pytest.mark.parametrize(
    ("words", "owners"),
    [
        ("Tom and Wei to book the hall", (TOM, WEI)),
        ("Tom and I will book the hall", (TOM, PRIYA)),
        ("everyone to book the hall", (TOM,)),
    ],
)
def test_add_takes_several_owners(team, words, owners):
    team.say(TOM, "Morning!")
    team.ask(PRIYA, f"add todo: {words}")
    team.press(team.posts_in(REVIEW)[-1], "Approve all", ANA)
    assert (team.todo("T-1").title, team.todo("T-1").owners) == ("Book the hall", owners)


def test_a_typed_correction_takes_several_owners(team):
    digest = propose(team, PRIYA)
    team.ask(ANA, "1 to Tom and Wei, Monday", under=digest)
    team.press(digest, "Approve all", ANA)
    assert (team.todo("T-1").owners, team.todo("T-1").due) == ((TOM, WEI), march(16))


def test_erasure_removes_a_co_owners_words_and_their_export_lists_the_todo(team):
    team.say(ANA, "Priya and Tom, can you two review the lease by Friday?")
    team.say(TOM, "sure, will do")
    team.press(team.digest(), "Approve all", ANA)
    assert "will do" in repr(team.todo("T-1"))
    exported = export_person(team.app, PEOPLE[2])["teams"]["launch"]
    assert [todo["id"] for todo in exported["todos_owned"]] == ["T-1"]

    team.press(team.ask(TOM, "forget me", chat=TOM), "Erase my messages", TOM)

    assert "will do" not in repr(team.todo("T-1"))
    assert team.todo("T-1").owners == (PRIYA, TOM)


def test_an_imported_co_owner_gets_the_todo_when_they_first_appear(team):
    team.add_todo("Paint the hall", TOM, co_owners=("unmet:Zed Quill",))
    team.meet(LAUNCH, "launch", {"telegram:9": "Zed Quill"})
    assert team.todo("T-1").owners == (TOM, "telegram:9")


def test_a_group_of_fifty_fits_one_message(team):
    crowd = {f"telegram:{100 + n}": f"Colleague With A Long Name Number {n}" for n in range(50)}
    team.meet(LAUNCH, "launch", crowd)
    post = share(team, *crowd, by_each=True)
    assert (post.card.fits, pinged(post)) == (True, set(crowd))


def test_the_others_keep_a_todo_when_one_owner_leaves(team):
    share(team, PRIYA, TOM)
    team.inbox.meet(Chat(LAUNCH, "launch"), [Person((PRIYA,), "Priya Nair", left=True)])
    digest = team.digest()
    assert "Priya Nair has left. The other owners keep it." in digest.text
    team.press(digest, "Approve all", ANA)
    assert team.todo("T-1").owners == (TOM,)
