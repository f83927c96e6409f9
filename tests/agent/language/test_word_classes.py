import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.language.word_classes import WordClass, words_of


@pytest.mark.parametrize(
    ("text", "word", "kind"),
    [
        ("I will review the draft", "review", WordClass.VERB),
        ("the review is late", "review", WordClass.NOUN),
        ("please merge ENG-431", "ENG-431", WordClass.REFERENCE),
        ("我明天寄发票", "发票", WordClass.NOUN),
        ("我明天寄合同", "合同", WordClass.NOUN),
        ("门店的防护", "防护", WordClass.NOUN),
    ],
)
def test_a_word_is_classed_by_its_neighbours(text, word, kind):
    assert {each.text: each.kind for each in words_of(text)}[word] is kind


@given(st.text("ab I'#-1/.，合同寄了臺 \n\"", max_size=40))
def test_words_lie_in_order_within_the_text(text):
    starts = [word.start for word in words_of(text)]
    assert starts == sorted(starts)
    assert all(0 <= word.start <= word.end <= len(text) for word in words_of(text))
