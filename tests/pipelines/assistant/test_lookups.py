"""What each look-up returns to a scripted model, and that it returns nothing which the chat may not see."""

import json

import pytest

from domain.extraction import Note, NoteKind
from domain.people import UNMATCHED
from domain.todos import Evidence
from tests.support.model.server import Say
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, REVIEW, TOM, march


@pytest.fixture
def team(team):
    team.start_model()
    return team


def results(team, *looks, sender=ANA, **where):
    """Have the model make these calls, each a name and arguments, and return what each gave it."""
    team.ask(sender, "hmm, look into it as you see fit", Say(None, calls=looks), "Anything else?", **where)
    turns = team.model.requests[-1].body["messages"]
    return [json.loads(turn["content"]) for turn in turns if turn["role"] == "tool"]


def found(result):
    return "\n".join(result["data"].get("found", ()))


def refs(result):
    return [line[1 : line.index("]")] for line in result["data"].get("found", ())]


def said(result):
    return [line.rpartition(": ")[2] for line in result["data"].get("found", ())]


def test_todos_are_found_by_status_owner_chat_and_period(team):
    team.add_todo("Book the venue", TOM, due=march(12))
    team.add_todo("Print the flyers", TOM)
    team.add_todo("Draw the logo", PRIYA, chat=DESIGN, blocked=True, blocker="no brief")
    team.add_todo("Order the cups", f"{UNMATCHED}Omar Haddad", due=march(20))
    team.add_todo("Hire a band", TOM)
    team.ask(TOM, "done T-2")
    team.wait(days=2)
    team.ask(TOM, "done T-5")
    asked = [
        ({"status": "done", "owner": "Tom"}, ["T-5", "T-2"]),
        ({"status": "closed", "until": "2026-03-10"}, ["T-2"]),
        ({"since": "2026-03-09", "until": "2026-03-12"}, ["T-1"]),
        ({"status": "blocked"}, ["T-3"]),
        ({"chat": "#Design"}, ["T-3"]),
        ({"owner": "Omar"}, ["T-4"]),
        ({"status": "any", "words": "flyer printing"}, ["T-2"]),
        ({"status": "cancelled"}, []),
    ]
    given = results(team, *(("find_todos", arguments) for arguments, _ in asked), chat=REVIEW)
    assert list(map(refs, given)) == [expected for _, expected in asked]
    assert "closed Mon 9 Mar" in found(given[1])


def test_a_history_says_who_moved_a_todo_from_when_and_why_it_is_blocked(team):
    reason = team.say(TOM, "the hall has not sent the contract")
    fields = {"due": march(10), "blocked": True, "blocker": "no contract", "evidence": (Evidence.of(reason),)}
    team.add_todo("Book the venue", TOM, **fields)
    team.ask(TOM, "due T-1 Friday")
    (history,) = results(team, ("read_history", {"todos": ["T-1"]}))
    assert "changed by Tom Becker · due Tue 10 Mar → due Fri 13 Mar" in found(history)
    assert "no contract" in found(history)
    assert "[S1] Mon 2026-03-09 09:01 · launch · Tom Becker: the hall has not sent" in found(history)


def test_messages_are_found_by_day_speaker_and_chat_with_or_without_words(team):
    team.say(TOM, "the venue is free")
    team.wait(days=1)
    team.say(PRIYA, "the venue is too small", chat=DESIGN)
    team.wait(hours=1)
    team.say(TOM, "lunch?")
    asked = [
        ({"speaker": "Tom"}, ["the venue is free", "lunch?"]),
        ({"since": "2026-03-10"}, ["the venue is too small", "lunch?"]),
        ({"until": "2026-03-09"}, ["the venue is free"]),
        ({"chat": "design"}, ["the venue is too small"]),
        ({"words": "venue", "speaker": "Priya"}, ["the venue is too small"]),
        ({"words": "lunch", "until": "2026-03-09"}, []),
    ]
    given = results(team, *(("search_messages", arguments) for arguments, _ in asked), chat=REVIEW)
    assert list(map(said, given)) == [expected for _, expected in asked]


def test_a_thread_is_read_whole_from_any_of_its_messages(team):
    first = team.say(TOM, "which hall?")
    team.say(ANA, "lunch?")
    second = team.say(PRIYA, "the old mill", reply_to=first.message)
    team.wait(days=4)
    team.say(ANA, "agreed", reply_to=second.message)
    team.say(TOM, "soup", reply_to="2")
    thread = ["which hall?", "the old mill", "agreed"]
    _, by_ref = results(team, ("search_messages", {"words": "mill"}), ("read_thread", {"message": "S1"}))
    (here,) = results(team, ("read_thread", {"message": "here"}), reply_to=first.message)
    assert said(by_ref) == said(here) == thread


def test_a_chat_gets_nothing_of_another_through_any_look_up(team):
    secret = team.say(PRIYA, "we decided on the zebra logo", chat=DESIGN)
    cited = (Evidence.of(secret),)
    team.digest(notes=[Note(NoteKind.DECISION, "The zebra logo is chosen", cited)])
    team.add_todo("Draw the zebra", PRIYA, chat=DESIGN, evidence=cited)
    team.add_todo("Sell the zebra", PRIYA, chat=DESIGN)
    team.ask(PRIYA, "done T-2", chat=DESIGN)
    team.add_todo("Print it", TOM, chat=DESIGN, sent_to=(LAUNCH,), evidence=cited, blocked=True, blocker="zebra ink")
    looks = [
        ("read_history", {"todos": ["T-1", "T-2", "T-3"]}),
        ("find_todos", {"status": "closed"}),
        ("find_todos", {"chat": "design"}),
        ("recap", {}),
        ("search_messages", {"speaker": "Priya"}),
        ("search_messages", {"chat": "design", "words": "logo"}),
        ("read_thread", {"message": "S1"}),
    ]
    for chat in (LAUNCH, TOM):
        given = results(team, *looks, sender=TOM, chat=chat)
        assert refs(given[0])[0] == "T-3"
        assert "zebra" not in json.dumps(given)
        assert "design" not in json.dumps(given)
    assert all("zebra" in found(result) for result in results(team, *looks, chat=REVIEW))
    assert "we decided" not in json.dumps(results(team, *looks, chat=ANA))  # an approver's own messages


def test_a_bad_argument_is_explained_to_the_model(team):
    given = results(
        team,
        ("search_messages", {"since": "last week"}),
        ("search_messages", {"until": "9999-12-31"}),
        ("find_todos", {"since": "2026-03-10", "until": "2026-03-09"}),
        ("search_messages", {"speaker": "Zorro"}),
        ("read_thread", {"message": "S9"}),
        ("read_history", {"todos": ["venue"]}),
    )
    assert {result["error_code"] for result in given} == {"bad_arguments"}
    assert "YYYY-MM-DD" in given[0]["data"]["note"]


def test_a_search_says_what_it_matched_in_part_and_which_threads_go_on(team):
    opener = team.say(TOM, "call with Acme today")
    for text in ("one", "two", "three", "four", "they get 12% off"):
        team.say(ANA, text, reply_to=opener.message)
    (result,) = results(team, ("search_messages", {"words": "Acme discount"}))
    assert said(result)[-1] == "they get 12% off"
    assert "No message has all the words" in result["data"]["note"]
    assert "threads of S1 hold more" in result["data"]["note"]


def test_a_history_has_the_reply_that_gives_the_reason(team):
    moved = team.say(TOM, "the venue moves again")
    team.say(TOM, "their roof leaks", reply_to=moved.message)
    team.add_todo("Book the venue", TOM, evidence=(Evidence.of(moved),))
    assert "their roof leaks" in found(*results(team, ("read_history", {"todos": ["T-1"]})))


def test_a_recap_takes_a_period(team):
    for number, title in enumerate(("Book the venue", "Print the flyers"), 1):
        team.add_todo(title, TOM)
        team.ask(TOM, f"done T-{number}")
        team.wait(days=4)
    looks = ("recap", {"since": "2026-03-09", "until": "2026-03-10"}), ("recap", {})
    assert list(map(refs, results(team, *looks))) == [["T-1"], ["T-2"]]


def test_chinese_arguments_go_back_to_the_model_unescaped(team):
    results(team, ("search_messages", {"words": "场地"}))
    (call,) = team.model.requests[-1].body["messages"][-2]["tool_calls"]
    assert "场地" in call["function"]["arguments"]
