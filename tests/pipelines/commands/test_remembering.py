import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.language.names import Names
from agent.memory.statements import read_statement
from tests.commands.reading import ROSTER, read
from tests.support.changes import new_todo
from tests.support.sample_team import ANA, DESIGN, REVIEW, TOM, WEI

NAMES = Names(ROSTER)
NO_COMMAND = "no language model is set up"


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("remember that Sparky is Ben", "fact alias Sparky ben"),
        ("Remember: Ben Okafor goes by Sparky.", "fact alias Sparky ben"),
        ("remember that I go by Annie", "fact alias Annie ana"),
        ("remember that Ben is away", "fact"),
        ("remember that the designer is Ben", "fact"),
        ("remember Priya handles the invoices", "fact owner invoices priya"),
        ("remember that Priya owns invoices until May", "fact"),
        ("remember that Priya owns hiring and Ben owns design", "fact"),
        ("remember that Acme owns the building", "fact"),
        ("please remember: always give refunds to Ben", "preference owner refunds ben"),
        ("remember that we never track lunch orders", "preference skip lunch orders"),
        ("never track anything about parking", "preference skip parking"),
        ("remember that we prefer short titles", "preference"),
        ("记住，阿福就是王德海", "fact alias 阿福 wang"),
        ("記住林美玲負責發票", "fact owner 發票 lin"),
        ("记住发票的负责人是老王", "fact owner 发票 wang"),
        ("请记住：以后报销都交给美玲", "preference owner 报销 lin"),
        ("记住我也叫安安", "fact alias 安安 ana"),
        ("以后不要跟踪订午饭的事", "preference skip 订午饭"),
    ],
)
def test_a_statement_is_read_as_a_rule_only_when_it_is_one(words, meant):
    command = read(words)
    said = read_statement(command.words, NAMES, ROSTER.get("slack:ana"))
    parts = (said.layer, said.rule, said.subject, said.person and said.person.removeprefix("slack:"))
    assert (command.verb, " ".join(filter(None, parts))) == ("remember", meant)


@pytest.mark.parametrize(
    "words",
    [
        *("forget me", "Please forget about me", "forget everything about me", "忘记我", "把我忘掉", "忘記我的資料"),
        *("forget it", "forget T-3", "忘记了", "remember to call Ben", "remember what Ben said?", "stop tracking T-3"),
    ],
)
def test_erasure_shrugs_and_reminders_are_not_about_memory(words):
    command = read(words)
    assert command is None or command.verb not in ("remember", "forget")


def test_between_colleagues_remember_is_only_talk():
    assert read("remember that Priya owns invoices", addressed=False) is None


@given(st.lists(st.sampled_from(["Ben", "is", "owns", "never", "track", "the", "负责", "老王", "的事", "İ", "“", " "])))
def test_a_subject_is_always_the_speakers_own_words(words):
    text = " ".join(words)
    assert read_statement(text, NAMES, None).subject in text


def test_an_alias_works_in_commands_until_it_is_forgotten(team):
    team.approve(team.draft(new_todo(team.say(TOM, "I'll fix the boiler."), "Fix the boiler")))
    assert "told by Ana Ruiz in launch" in team.ask(ANA, "remember that Sparky is Tom").text
    assert "Fix the boiler" in team.ask(ANA, "Sparky's todos").text
    assert "Forgotten" in team.ask(ANA, "forget that Sparky is Tom").text
    assert NO_COMMAND in team.ask(ANA, "Sparky's todos").text


def test_a_member_may_change_only_their_own_nickname(team):
    team.ask(ANA, "remember that Wei owns invoices")
    for words in ("never track invoices", "remember that Sparky is Wei", "remember the launch is off", "forget M-1"):
        assert "Only an approver" in team.ask(TOM, words).text
    assert "who you are" in team.ask(None, "remember that I go by Sparky").text
    assert "already names Wei Chen" in team.ask(TOM, "remember that I go by Wei").text
    assert "Tom Becker" in team.ask(TOM, "remember that I go by Sparky").text
    assert "already names Tom Becker" in team.ask(WEI, "remember that I go by Sparky").text
    assert "Forgotten" in team.ask(TOM, "forget Sparky").text
    assert team.memories() == ["Wei Chen owns invoices."]


def test_an_entry_is_seen_and_forgotten_only_where_its_words_may_be(team):
    team.ask(ANA, "remember that the rebrand is confidential", chat=DESIGN)
    assert "rebrand" not in team.ask(ANA, "what do you remember?").text
    assert "nothing like that" in team.ask(ANA, "forget M-1").text
    assert "rebrand" in team.ask(TOM, "你记得什么？", chat=DESIGN).text
    assert "Forgotten" in team.ask(ANA, "忘记 M-1", chat=REVIEW).text


def test_loose_words_forget_nothing_and_a_number_is_never_used_again(team):
    team.ask(ANA, "remember that the launch is on Monday")
    team.ask(ANA, "remember that the launch party is on Friday")
    assert "Several entries" in team.ask(ANA, "forget the launch").text
    assert "Forgotten" in team.ask(ANA, "forget the launch party").text
    assert "M-3" in team.ask(ANA, "remember that Wei owns invoices").text
    assert "Forgotten" in team.ask(ANA, "remember that Wei no longer owns invoices").text
    assert team.memories() == ["the launch is on Monday"]


def test_the_gate_refuses_the_vague_the_long_and_the_secret(team):
    assert "too little" in team.ask(ANA, "remember that it is so").text
    assert "too little" in team.ask(ANA, "never track things").text
    assert "too long" in team.ask(ANA, "remember that " + "budget review " * 30).text
    assert "password" in team.ask(ANA, "remember that the wifi password is tulip99").text
    assert team.memories() == []


def test_a_newer_fact_replaces_an_older_but_not_a_preference(team):
    team.ask(ANA, "remember that Wei owns invoices")
    assert "replaces M-1" in team.ask(ANA, "remember that Tom handles the invoice").text
    team.ask(ANA, "remember: always give invoices to Priya")
    assert "forget M-3" in team.ask(ANA, "remember that Wei owns invoices").text
    assert team.memories() == ["Always give invoices to Priya Nair."]


def test_an_entry_expires_unless_it_is_said_again(team):
    team.ask(ANA, "remember that Wei owns invoices")
    team.ask(ANA, "remember that Sparky is Tom")
    team.wait(days=170)
    assert "I knew that" in team.ask(ANA, "remember that Wei looks after the invoices").text
    team.wait(days=20)
    assert team.memories() == ["Wei Chen owns invoices."]
    assert NO_COMMAND in team.ask(ANA, "Sparky's todos").text


def test_recall_finds_what_is_needed_in_either_language_with_preferences_first(team):
    for words in ("pricing goes up in May", "we never track pricing rumours", "the venue holds 80", "上線推遲到四月"):
        team.ask(ANA, f"remember that {words}")
    assert [memory.id for memory in team.recall("what did we decide about prices?")] == [2, 1]
    assert [memory.id for memory in team.recall("上线为什么推迟了？")] == [4]
    assert len(team.recall("pricing", limit=1)) == 1
    assert team.recall("who has the keys?") == []


def test_the_running_bot_learns_a_name_from_a_mention(stage):
    stage.start()
    assert "“Sparky” is Tom Becker" in stage.ask(stage.tom, "remember that I go by Sparky").text
    assert "Tom Becker" in stage.ask(stage.ana, "add todo: Sparky to fix the boiler").text
