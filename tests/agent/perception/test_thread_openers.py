import pytest

from agent.extractors.builtin.extractor import BuiltinExtractor
from domain.events import Event
from domain.extraction import Week
from domain.teams import Team
from tests.agent.perception.documents.todos import MONDAY, ROSTER


def extracted(opener, *replies):
    events = [Event("slack:C1", "1", "slack:U0", MONDAY, opener)]
    events += [Event("slack:C1", "2", "slack:U1", MONDAY, text, reply_to="1") for text in replies]
    return BuiltinExtractor().extract(Week(Team("launch"), ROSTER, events))


@pytest.mark.parametrize(
    "opener",
    [
        "I'll start a thread for the pricing questions here",
        "I'll put everything about the roof leak in this thread",
        "Starting a thread on Friday's launch",
        "Let me open a separate thread about the invoices",
        "I'm going to make a new topic for the fair",
        "I'll kick off a 🧵 for the redesign",
        "I'll keep the supplier quotes in this thread",
        "I'll use this thread to track the migration",
        "I'll post updates on the outage in the thread",
        "Let's collect the venue ideas in one thread",
        "I'll thread the details below",
        "我开个帖子讨论定价的问题",
        "我来开一个话题，专门聊展会",
        "我開一串討論報價",
        "我開個討論串整理漏水的事",
        "屋顶漏水的事我都放在这个帖子里",
        "我会在这个帖子里同步迁移进展",
        "我开个 thread 跟进发票的事",
        "我来建一个定价问题的讨论串",
    ],
)
def test_opening_a_thread_is_no_todo_and_hides_none(opener):
    extraction = extracted(opener, "I'll draft the discount table by Friday.")

    assert [(change.after.title, change.after.owner) for change in extraction.changes] == [
        ("Draft the discount table", "slack:U1")
    ]
    assert not extraction.suggestions


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("I'll post the final numbers in this thread by Friday", "numbers"),
        ("I'll put all the quotes in this thread by Friday", "quotes"),
        ("I'll start a thread on the mailing list about the licence by Friday", "thread"),
        ("I'll start a thread on dev-announce about the licence by Friday", "thread"),
        ("I'll create a thread pool for the importer by Friday", "pool"),
        ("I'll order more thread by Friday", "thread"),
        ("I'll start a thread for this, and I'll phone the roofer tomorrow", "roofer"),
        ("I'll start a thread here and phone the roofer tomorrow", "roofer"),
        ("我周五前把报价单都发到这个帖子里", "报价单"),
        ("我周五前在论坛发个帖子招人", "帖子"),
        ("我开个帖子，我明天联系维修师傅", "师傅"),
    ],
)
def test_work_that_mentions_a_thread_is_still_work(text, word):
    [change] = extracted(text).changes
    assert word in change.after.title
