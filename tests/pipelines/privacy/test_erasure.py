from dataclasses import replace

import pytest

from domain.extraction import Note, NoteKind
from domain.people import Person
from domain.todos import Evidence
from domain.traces import Step
from pipelines.inbox import shortcut
from pipelines.privacy import audit_log, erasure
from pipelines.privacy.person_export import export_person
from storage import opt_outs, traces
from tests.commands.reading import meaning
from tests.pipelines.privacy.planting import HOLDERS, MARKER, plant
from tests.pipelines.privacy.two_teams import ANA, LAUNCH, PRIYA, PRIYA_ON_TELEGRAM, SALES, TOM
from tests.support.changes import new_todo
from tests.support.stored_text import files_holding, tables_holding

ERASE = "Erase my messages"


def forget(team, account=PRIYA):
    card = team.ask(account, "forget me")
    team.press(card, ERASE, account)
    return card


@pytest.mark.both_databases
def test_no_word_of_a_forgotten_person_is_left_anywhere_nor_comes_back(team):
    heard, waiting = plant(team)
    as_it_was = waiting.snapshot()
    assert tables_holding(team.db, MARKER) >= HOLDERS
    assert files_holding(team.db, MARKER) or not team.db.is_sqlite

    card = forget(team)
    for again in heard:
        team.redeliver(again)
    team.say(PRIYA_ON_TELEGRAM, f"a new {MARKER}", chat=SALES)
    team.say(TOM, "and this", shared=[(PRIYA, f"shared later {MARKER}")])
    team.upload(TOM, f"WEBVTT\n\n00:01.000 --> 00:04.000\n<v Priya Nair>I'll call the {MARKER}.")
    team.ask(TOM, "help", parent=heard[1], reply_to=heard[1].message)
    shortcut.track(team.app, TOM, LAUNCH, team.heard[heard[0].message])

    assert "I have erased" in card.text
    assert [post for post in team.posts if MARKER in post.text] == []
    assert (tables_holding(team.db, MARKER), files_holding(team.db, MARKER)) == (set(), set())
    assert "events" in tables_holding(team.db, "she wrote this")

    budget = team.todo("T-1")
    assert (budget.owner, budget.evidence) == (PRIYA, ())
    team.press(as_it_was, "Approve all", ANA)
    assert [todo.title for todo in team.ledger().values()] == ["Send the budget"]
    team.press(waiting, "Approve all", ANA)
    assert [todo.title for todo in team.ledger().values()] == ["Send the budget", "Book the venue"]


def test_a_remembered_decision_that_was_cut_inside_brackets_is_erased(team):
    said = team.say(PRIYA, f"We decided on the {MARKER} ({'for many reasons, ' * 30}too)")
    note = Note(NoteKind.DECISION, said.text, (Evidence.of(replace(said, link=None)),))
    work = new_todo(team.say(TOM, "I'll book the venue"), "Book the venue")
    team.press(team.digest(work, notes=(note,)), "Approve all", ANA)
    assert "memories" in tables_holding(team.db, MARKER)

    forget(team)

    assert tables_holding(team.db, MARKER) == set()


def test_erasing_one_of_two_people_of_one_name_leaves_the_cards_that_quote_the_other(team):
    leaver, namesake = "slack:USAM1", "slack:USAM2"
    team.meet(LAUNCH, "launch", {leaver: "Sam Lee", namesake: "Sam Lee"})
    team.say(leaver, f"The venue is called {MARKER}")
    team.say(namesake, "The caterer wants a deposit")
    erased, kept = team.ask(TOM, "search venue"), team.ask(TOM, "search caterer")
    as_it_was = kept.snapshot()
    assert f"{MARKER}” — Sam Lee" in erased.text
    assert "deposit” — Sam Lee" in kept.text

    forget(team, leaver)

    assert MARKER not in erased.text
    assert kept == as_it_was
    assert {"events", "deliveries"} <= tables_holding(team.db, "wants a deposit")


def test_only_the_asker_can_confirm_and_only_once(team):
    team.say(PRIYA, MARKER)
    card = team.ask(PRIYA, "忘記我")
    offered = card.snapshot()

    assert team.press(card, ERASE, ANA) == "Only Priya Nair can press this."
    team.press(card, "Cancel", PRIYA)
    team.press(offered, ERASE, PRIYA)

    assert card.text == "Nothing was erased."
    assert "events" in tables_holding(team.db, MARKER)


def test_a_forgotten_person_is_read_again_from_their_press_on(team):
    forget(team)
    meanwhile = team.say(PRIYA, f"meanwhile {MARKER}")
    card = team.ask(PRIYA, f"search {MARKER}")
    team.wait(minutes=1)
    assert "Only Priya" in team.press(card, "Read my messages again", TOM)
    team.press(card, "Read my messages again", PRIYA)
    team.redeliver(meanwhile)
    team.say(PRIYA_ON_TELEGRAM, "back again", chat=SALES)

    assert not tables_holding(team.db, MARKER)
    assert "events" in tables_holding(team.db, "back again")
    with team.transaction(write=False) as tx:
        assert [(e.name, e.act) for e in audit_log.entries(tx)] == [
            ("Priya Nair", "erased"),
            ("Priya Nair", "read_again"),
        ]


def test_an_erasure_that_was_cut_short_is_finished_and_late_writes_are_erased_too(team):
    team.say(PRIYA, MARKER)
    with team.db.write() as session:
        opt_outs.add(session, [PRIYA], PRIYA, team.now)
    team.wait(minutes=10)
    erasure.finish_pending(team.app)
    assert not tables_holding(team.db, MARKER)

    with team.db.write() as session:
        traces.add(session, "launch", Step("digest", facts={"under way": MARKER}), team.now)
    team.wait(hours=1)
    erasure.finish_pending(team.app)
    assert not tables_holding(team.db, MARKER)


@pytest.mark.parametrize(
    "words",
    [
        *("forget me", "Please forget about me.", "can you forget everything about me?", "delete my data"),
        *("stop reading my messages", "忘记我", "把我忘掉", "忘記我的資料", "请删除我的所有消息", "不要再追蹤我"),
    ],
)
def test_ways_of_asking_to_be_forgotten(words):
    assert meaning(words) == "erase"
    assert meaning(words, addressed=False) == "model"


@pytest.mark.parametrize("words", ["don't forget me", "forget it", "did you forget me?", "别忘记我", "delete my todos"])
def test_other_forgetting_is_no_erasure(words):
    assert meaning(words) != "erase"


def test_forget_me_on_a_running_bot(stage):
    stage.start()
    said = stage.say(stage.priya, f"I'll send the {MARKER} budget by Friday")
    digest = stage.digest()
    assert MARKER in digest.text

    question = stage.ask(stage.priya, "forget me")
    stage.server.press(question, ERASE, stage.priya)

    stage.post(stage.launch, "I have erased")
    stage.wait_for(lambda: MARKER not in stage.now(digest).text)
    assert not stage.stored(stage.launch, said)
    assert files_holding(stage.app.db, MARKER) == set()


def test_suggestions_are_exported_and_only_those_that_rest_on_others_outlive_an_erasure(team):
    _, waiting = plant(team)
    exported = export_person(team.app, Person((PRIYA,), "Priya Nair"))["teams"]["launch"]["quotations"]
    quoted = {cited["quote"] for cited in exported if cited["in"].startswith("digest")}
    assert quoted >= {f"I might paint the {MARKER}", f"I might wash the {MARKER}"}

    forget(team)

    assert [block.tag for block in waiting.card.blocks if block.tag] == ["P-3"]
    assert "Is T-1 done?" in waiting.text
