"""How an action and its subject are put together, apart from the scorers that choose them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.extractors.builtin.ticket_summaries import summary_of
from agent.extractors.builtin.titles import Subject, is_sendable, title_for
from agent.extractors.builtin.verb_phrases import verb_phrase
from agent.perception.classifier import Classifier
from tests.agent.extractors.builtin.chat import ROSTER, TEAM, events


def frames(*lines):
    return [Classifier(TEAM, ROSTER).frame(event) for event in events(*lines)]


@pytest.mark.parametrize(
    ("said", "action"),
    [
        ("I'll give the importer a whirl", "try out the importer"),
        ("I'll do some final testing of the importer", "test the importer"),
        ("I'll send her a reminder about the lease", "send a reminder about the lease"),
        ("I'll try and find some time to rewrite the guide", "rewrite the guide"),
        ("I'll report back on anything that happens at the fair", "report back on anything that happens at the fair"),
        ("I'll look into how big the backlog is", "look into how big the backlog is"),
        ("I'll pay the US invoice", "pay the US invoice"),
        ("纸袋我来订三千个", "订三千个纸袋"),
        ("场地我来跟文化馆谈", "跟文化馆谈场地"),
        ("我来起个草年度总结", "起草年度总结"),
        ("我来整一下工资表", "整理工资表"),
        ("我明天把合同盖章", "给合同盖章"),
    ],
)
def test_an_action_is_worded_plainly(said, action):
    ((mention,),) = (frame.mentions for frame in frames(f"ana: {said}"))
    assert verb_phrase(mention) == action


@pytest.mark.parametrize(
    ("action", "subject", "title"),
    [
        ("report back", "ENG-820", "report back on ENG-820"),
        ("email", "the lease", "email about the lease"),
        ("test on staging", "ENG-12", "test ENG-12 on staging"),
        ("merge the PR", "PR #626", "merge PR #626"),
        ("fix the warning", "the login warning", "fix the login warning"),
        ("draw the new one", "the block diagram", "draw the new block diagram"),
        ("order two for the shelf", "spare drives", "order two spare drives for the shelf"),
        ("write a note to Ana and Bo", "PR #894", "write a note to Ana and Bo (PR #894)"),
        ("run", "the docs", None),
        ("put the lines from the log in a file", "the outage", None),
        ("盖章", "合同", "给合同盖章"),
        ("蓋章", "報價單", "給報價單蓋章"),
        ("问档期", "主持人", "问主持人的档期"),
        ("交到质量组", "复盘报告", "把复盘报告交到质量组"),
        ("加告警", "慢查询", "给慢查询加告警"),
        ("修", "监控面板上", None),
    ],
)
def test_a_subject_takes_its_place_in_the_action_or_none(action, subject, title):
    assert title_for(action, Subject(subject), action) == title


@pytest.mark.parametrize("title", ["review ENG-12", "pay the US invoice", "check whether the export is slow", "寄合同"])
def test_a_verb_and_its_subject_can_be_sent(title):
    assert is_sendable(title)


@pytest.mark.parametrize(
    "title",
    ["send it", "send an email", "drop off (ENG-12)", "tell him the price", "问卷都还没", "处理数学", "找他转账号"],
)
def test_a_fragment_or_a_title_that_needs_the_chat_cannot_be_sent(title):
    assert not is_sendable(title)


@pytest.mark.parametrize(
    ("lines", "summary"),
    [
        (("bo: ENG-7: Export fails on empty rows",), "Export fails on empty rows"),
        (("bo: Export fails on empty rows : https://example.com/browse/ENG-7",), "Export fails on empty rows"),
        (("bo: who has ENG-7?", "ana: ENG-7 (slow invoice search) is stuck"), "slow invoice search"),
        (("bo: who has ENG-7?", "ana: ENG-7 - stuck behind the release"), ""),
        (("bo: ENG-8: Export fails on empty rows",), ""),
    ],
)
def test_a_tickets_summary_is_told_from_a_remark_on_it(lines, summary):
    assert summary_of("ENG-7", frames(*lines)) == summary


PIECES = st.lists(
    st.sampled_from(["fix ", "it ", "up ", "the ", "PR ", "#12", "(", "\\", *"把给修的个一下去合同 "]), max_size=6
)


@given(PIECES.map("".join).map(str.strip), PIECES.map("".join).map(str.strip).filter(bool))
def test_any_words_give_a_title_that_can_be_judged_or_none(action, subject):
    title = title_for(action, Subject(subject), action)
    if title is not None:
        assert title
        is_sendable(title)  # must not raise
