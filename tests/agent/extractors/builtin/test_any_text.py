import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.todos import MAX_TITLE
from tests.agent.extractors.builtin.chat import PEOPLE, events, extract

PIECES = [
    *("I'll", "can you", "someone", "fix", "send", "it", "that", "the van"),
    *("needs", "to be", "done", "not", "and", "on it"),
    *("Bo", "@Ana Ruiz", "by Friday", "cancel", "moved to", "please", "have", "'s", "İ", '"', "`", "https://a.example"),
    *("我来", "把", "修", "打印機", "一下", "小李", "周五前", "了", "不用", "谁能", "要", "「", "😀"),
    *(" ", " ", " ", ",", ".", "?", ":", "\n", "-", "，", "。", "$", "^", "<who>", "1."),
]
texts = st.one_of(
    st.text(max_size=40),
    st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join),
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join),
)


@given(st.lists(st.tuples(st.sampled_from(sorted(PEOPLE)), texts), max_size=8))
def test_whatever_is_said_quotes_are_real_and_titles_fit(lines):
    said = events(*(f"{speaker}: {text}" for speaker, text in lines))
    text_of = {event.key: event.text for event in said}
    for change in extract(said).changes:
        assert 0 < len(change.after.title) <= MAX_TITLE
        assert change.evidence
        assert all(cited.quote and cited.quote in text_of[cited.key] for cited in change.evidence)


@pytest.mark.parametrize(
    "opening", ["I'll send the " + "very long " * 400, "我来整理" + "很长的名字" * 400, "I'll fix " + "x" * 4000]
)
def test_an_endless_sentence_gets_a_short_title(opening):
    extraction = extract(events(f"ana: {opening} by Friday"))
    (change,) = (*extraction.changes, *extraction.suggestions)
    assert len(change.after.title) <= MAX_TITLE
