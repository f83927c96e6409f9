"""Chat text in Linear's titles and descriptions."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.output.formats.markdown import WORD_JOINER
from bot.trackers.linear.text import description_of, escape_title, unescape_title
from tests.support.trackers.adapters import SOURCE, new_issue
from tests.support.trackers.linear_markdown import effects_of

LIVE = {
    "ask @ana": "mention: @ana",
    "ask \\@ana": "mention: @ana",
    "see https://linear.app/acme/profiles/ana": "mention by address: linear.app/acme/profiles/ana",
    "see linear.app/acme/issue/ENG-1": "mention by address: linear.app/acme/issue/ENG-1",
    "see ENG-1": "mention of an issue: ENG-1",
    "+++ More": "fold: +++",
    "1) First": "formatting: ordered_list_open",
    "**Now**": "formatting: strong_open",
}
PIECES = [*"@#*_`~[]()<>\\&|!:.-+= \n\t1a安", "+++", "https://", "example.com", "ENG", "&#64;", ":tada:", "🎉"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@pytest.mark.parametrize(("text", "effect"), LIVE.items())
def test_text_that_would_be_live_is_inert_once_escaped(text, effect):
    assert effect in effects_of("", text)
    assert effects_of(escape_title(text), description_of(new_issue("Title", text))) == []


@given(TEXTS)
def test_any_text_is_inert_and_reads_as_it_was_written(text):
    description = description_of(new_issue("Title", text))
    assert effects_of(escape_title(text), description) == []
    shown = " ".join(token.content for block in MarkdownIt().parse(description) for token in block.children or ())
    assert shown.replace(WORD_JOINER, "").split() == [*text.split(), SOURCE]
    assert unescape_title(escape_title(text)) == " ".join(text.split())


@given(TEXTS)
def test_a_long_title_fits_and_is_shortened_only_once(text):
    written = escape_title(text * 40)
    assert len(written.encode("utf-16-le")) <= 2 * 255
    assert unescape_title(escape_title(unescape_title(written))) == unescape_title(written)


def test_an_ordinary_title_is_stored_letter_for_letter():
    title = "Mail bo@example.com the Q3-2026 plan (v1.2) for ENG-4 & #launch"
    assert escape_title(title) == title
