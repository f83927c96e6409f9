import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.events import Mention
from domain.people import Person, Roster
from tests.commands.reading import meaning, mentions, read


def test_most_mentions_need_no_model_and_none_is_misread():
    results = [(text, meant, meaning(text)) for text, meant in mentions()]
    assert [result for result in results if result[2] not in (result[1], "model")] == []
    assert sum(found != "model" for *_, found in results) >= 0.8 * len(results)


@pytest.mark.parametrize("text", ["done `T-2`", "done *T-2*", "*T-2* done", "_T-2_ is done", "完成 `T-2`"])
def test_marks_around_an_id_are_ignored(text):
    assert read(text) == read("done T-2")
    assert read(text).todos == ("T-2",)


NO_ACTS = """
is T-3 done? | T-3 done? | T-3 done?? 😅 | is T-3 done | T-3 done 🤔 | done T-3? | did you close T-3
T-3 is not done | T-3 isn't done | don't drop T-3 | do not close T-3
please don't cancel T-3
should we drop T-3 | can I drop T-3?
T-3 is almost done | T-3 will be done tomorrow | I think T-3 is done | T-3 done by Friday
drop T-3 if Ben agrees
who closed T-3 | why did you drop T-3 | could you not drop T-3? | can you tell if T-3 is done? | done T-3 no wait
assign T-3 to Priya or Ben | assign T-3 to Priya and push it to Friday | assign T-3 to Priya by Friday
assign T-3 to Priya if she is free | assign T-3 not to Ben | due T-3 not Friday | due T-3 Friday or Monday
move T-3 to Friday and tell Ben | move T-3 to the backlog | due T-3 Friday unless it rains | when is T-3 due Friday
nobody will take T-3 | who will take T-3 | I won't take T-3 | add todo is broken | don't track this
track record is good
add todo: call Ben, then assign it to Priya | how do I add a todo | remind me what T-3 is | add T-3 to the agenda
new task list looks great | add up the overdue todos by owner | add Ben to the channel | we should track this
done 3 | drop t-shirts | close the door | digest looks wrong | track down the invoice
T-3完成了吗 | T-3完成了没 | T-3 完成了？ | T-3还没完成 | T-3没做完 | T-3快完成了 | T-3明天完成 | 不要取消T-3 | 別刪除T-3
要不要取消T-3 | 可以删除T-3吗 | T-3是不是完成了 | T-3 不是我负责 | T-3谁来 | T-3改到周五可以吗 | T-3不要改到周五
把T-3分配给老王然后通知他 | 把T-3分配给老王还是美玲 | 添加待办怎么用 | 添加待办了吗 | 不用跟踪这条 | T-3 不用我来
T-3完成了呢？ | 新增用户数下降了 | 加个任务吧？ | T-3完成一下
"""


@pytest.mark.parametrize("text", [text for line in NO_ACTS.strip().splitlines() for text in line.split(" | ")])
def test_questions_negations_chat_and_several_steps_are_never_acts(text):
    command = read(text)
    assert command is None or command.verb.only_reads


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("/done t12", "done T-12"),
        ("完成 Ｔ－１２！", "done T-12"),
        ("`done T-012`", "done T-12"),
        ("Hey, could you close T-1, T-2 and #3 for me? Thanks!", "done T-1 T-2 T-3"),
        ("可以幫我把T-3關閉嗎？", "done T-3"),
        ("move T-3 to Priya", "assign T-3 priya"),
        ("move T-3 to next Monday", "due T-3 2026-03-16"),
        ("due T-3 20", "due T-3 2026-03-20"),
        ("due T-3 Friday, March 20", "due T-3 2026-03-20"),
        ("due T-3 the day after tomorrow", "due T-3 2026-03-13"),
        ("due T-3 2026-04-01", "due T-3 2026-04-01"),
        ("due T-3 none", "due T-3"),
        ("assign T-3 nobody", "assign T-3"),
        ("todos priya", "list priya"),
        ("what is the client working on", "model"),
        ("find out why the launch slipped", "model"),
    ],
)
def test_spellings_and_courtesies(text, meant):
    assert meaning(text) == meant


@pytest.mark.parametrize(
    ("text", "title", "meant"),
    [
        ("add todo: Priya to send the budget by Friday", "Send the budget", "add priya 2026-03-13"),
        ("add call Priya about the venue", "Call Priya about the venue", "add"),
        ("add todo send the deck to @Ben", "Send the deck to @Ben", "add"),
        ("add todo send the deck @Ben due Friday", "Send the deck", "add ben 2026-03-13"),
        ("add todo: buy a gift for Priya", "Buy a gift for Priya", "add"),
        ("add todo: Priya's review", "Priya's review", "add"),
        ("new task: I'll renew the iOS cert tomorrow, thanks", "Renew the iOS cert", "add ana 2026-03-12"),
        ("add todo: say thanks", "Say thanks", "add"),
        ("add todo: fix CI, owner Ben", "Fix CI", "add ben"),
        ("/add new chairs", "New chairs", "add"),
        ("添加待办：王德海周五前把报价发给客户", "把报价发给客户", "add wang 2026-03-13"),
        ("新增任務：給林美玲打電話", "給林美玲打電話", "add"),
        ("加个任务 让老王订会议室", "订会议室", "add wang"),
    ],
)
def test_a_dictated_todo_has_an_owner_only_when_that_is_clear(text, title, meant):
    assert (read(text).words, meaning(text)) == (title, meant)


def test_a_link_that_starts_with_another_leaves_nothing_in_the_title():
    links = "https://example.com/docs https://example.com/docs/setup"
    command = read(f"add todo: review the docs {links}")
    assert (command.words, command.fields) == ("Review the docs", (("links", links),))


@pytest.mark.parametrize(
    "text", ["done", "help", "T-3", "close #3", "can you close T-3?", "find the invoice", "ok", ""]
)
def test_without_the_bots_name_these_may_be_meant_for_a_colleague(text):
    assert read(text, addressed=False) is None


@pytest.mark.parametrize("text", ["T-3 done", "T-3 完成了", "my todos", "due T-3 Friday"])
def test_an_unmistakable_command_needs_no_name(text):
    assert read(text, addressed=False) == read(text) is not None


def test_a_mention_tells_namesakes_apart():
    roster = Roster([Person(("slack:one",), "Sam Lee"), Person(("slack:two",), "Sam Lee")])
    assert read("assign T-3 to Sam Lee", roster=roster).unknown_name == "Sam Lee"
    assert (
        read("assign T-3 to @Sam Lee", roster=roster, mentions=(Mention("@Sam Lee", "slack:two"),)).owner == "slack:two"
    )


PIECES = [word for text, _ in mentions() for word in text.split()]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map(" ".join))
def test_words_that_open_with_a_negation_are_never_an_act(text):
    read(text)
    command = read(f"don't {text}")
    assert command is None or command.verb.only_reads
