import pytest

from domain.traces import Step
from pipelines.inbox import shortcut
from pipelines.privacy import audit_log, erasure
from storage import opt_outs, traces
from tests.commands.reading import meaning
from tests.pipelines.privacy.planting import HOLDERS, MARKER, plant
from tests.support.house import ANA, LAUNCH, PRIYA, PRIYA_ON_TELEGRAM, SALES, TOM, files_holding

ERASE = "Erase my messages"


def forget(house, account=PRIYA):
    card = house.ask(account, "forget me")
    house.press(card, ERASE, account)
    return card


@pytest.mark.both_databases
def test_no_word_of_a_forgotten_person_is_left_anywhere_nor_comes_back(house):
    heard, waiting = plant(house)
    as_it_was = house.posted[waiting]
    assert house.tables_holding(MARKER) >= HOLDERS
    assert files_holding(house.app.db, MARKER) or not house.app.db.is_sqlite

    card = forget(house)
    for again in heard:
        house.hear(again)
    house.say(PRIYA_ON_TELEGRAM, f"a new {MARKER}", SALES)
    house.say(TOM, "and this", shared=[(PRIYA, f"shared later {MARKER}")])
    house.upload(TOM, f"WEBVTT\n\n00:01.000 --> 00:04.000\n<v Priya Nair>I'll call the {MARKER}.")
    house.ask(TOM, "help", parent=heard[1].event, reply_to=heard[1].event.message)
    shortcut.track(house.app, TOM, LAUNCH, heard[0])

    assert "I have erased" in house.text(card)
    assert [place for place, posted in house.posted.items() if MARKER in posted.text] == []
    assert (house.tables_holding(MARKER), files_holding(house.app.db, MARKER)) == (set(), set())
    assert "events" in house.tables_holding("she wrote this")

    budget = house.ledger()["Send the budget"]
    assert (budget.owner, budget.evidence) == (PRIYA, ())
    house.press(waiting, "Approve all", ANA, as_it_was)
    assert list(house.ledger()) == ["Send the budget"]
    house.press(waiting, "Approve all", ANA)
    assert list(house.ledger()) == ["Send the budget", "Book the venue"]


def test_only_the_asker_can_confirm_and_only_once(house):
    house.say(PRIYA, MARKER)
    card = house.ask(PRIYA, "忘記我")
    offered = house.posted[card]

    assert house.press(card, ERASE, ANA) == "Only Priya Nair can press this."
    house.press(card, "Cancel", PRIYA)
    house.press(card, ERASE, PRIYA, offered)

    assert house.text(card) == "Nothing was erased."
    assert "events" in house.tables_holding(MARKER)


def test_a_forgotten_person_is_read_again_from_their_press_on(house):
    forget(house)
    meanwhile = house.say(PRIYA, f"meanwhile {MARKER}")
    card = house.ask(PRIYA, f"search {MARKER}")
    house.wait(minutes=1)
    assert "Only Priya" in house.press(card, "Read my messages again", TOM)
    house.press(card, "Read my messages again", PRIYA)
    house.hear(meanwhile)
    house.say(PRIYA_ON_TELEGRAM, "back again", SALES)

    assert not house.tables_holding(MARKER)
    assert "events" in house.tables_holding("back again")
    with house.app.transaction("launch", write=False) as tx:
        assert [(e.name, e.act) for e in audit_log.entries(tx)] == [
            ("Priya Nair", "erased"),
            ("Priya Nair", "read_again"),
        ]


def test_an_erasure_that_was_cut_short_is_finished_and_late_writes_are_swept_up(house):
    house.say(PRIYA, MARKER)
    with house.app.db.write() as session:
        opt_outs.add(session, [PRIYA], PRIYA, house.now)
    house.wait(minutes=10)
    erasure.finish_pending(house.app)
    assert not house.tables_holding(MARKER)

    with house.app.db.write() as session:
        traces.add(session, "launch", Step("digest", facts={"under way": MARKER}), house.now)
    house.wait(hours=1)
    erasure.finish_pending(house.app)
    assert not house.tables_holding(MARKER)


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
