import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.platforms.telegram.rendering import render
from domain.actions import Action
from domain.cards import Block, Button, Card, Span
from tests.support.telegram.cards import card
from tests.support.telegram.entities import MAX_ENTITIES, problem_with, with_found

LOUD = "🎉 <b>*x*</b> <!channel> @all @ana_r /done@other_bot 发给@ana_r https://a.example/x evil.com a@b.org"


def buttons(*labels):
    return tuple(Button(label, Action("do", 1, 1, number)) for number, label in enumerate(labels))


@pytest.mark.parametrize("style", ["plain", "bold", "code"])
def test_chat_text_is_shown_as_written_and_neither_pings_nor_links(show, ana, style):
    post = show(card(Span(LOUD, style)))
    assert (post.text, post.pings, post.links) == (LOUD, [], [])


def test_a_handle_cut_across_spans_does_not_ping(show, ana):
    assert show(card("@", Span("ana_r", "bold"))).pings == []


def test_ordinary_words_stay_plain(show):
    assert show(card("Ship v1.2 by 3/4, e.g. and/or 9.30. 1.完成预算。 Well...maybe")).entities == []


def test_pings_and_links_land_after_emoji(show, ana, server):
    ping = Span("Ana Ruiz", "bold", ping=("slack:U1", ana))
    post = show(
        card("👩‍👩‍👧 预算 ", ping, " ", Span("source", url="https://t.me/c/1/2"), Span(" Bo", ping=("slack:U2",)))
    )
    assert (post.pings, post.links) == ([ana], ["https://t.me/c/1/2"])
    assert post.entities == [("text_mention", "Ana Ruiz"), ("bold", "Ana Ruiz"), ("text_link", "source")]
    assert server.calls("sendMessage")[0].parameters["link_preview_options"] == {"is_disabled": True}


def test_an_address_that_telegram_would_refuse_is_left_out(show):
    assert show(card(Span("source", url="file:///notes"))).links == []


def test_past_telegrams_hundred_entities_only_the_meant_ping_lands(show, ana, server):
    bo = server.add_user("Bo")
    post = show(card("@ana_r a.com " * 150, Span("Bo", ping=(bo,))))
    assert (post.pings, post.links) == ([bo], [])
    assert post.text.count("ana_r") == 150


def test_each_todos_row_starts_with_its_tag(show):
    blocks = (
        Block(((Span("one"),),), buttons("Done", "Not mine", "Blocked", "Later"), tag="T-1"),
        Block(((Span("two"),),), buttons("Undo"), tag="T-2"),
        Block(buttons=buttons("Approve all", "Reject all")),
    )
    post = show(Card(blocks))
    assert post.keyboard == [
        ["T-1: Done", "Not mine", "Blocked", "Later"],
        ["T-2: Undo"],
        ["Approve all", "Reject all"],
    ]
    assert post.text == "one\n\ntwo"


def test_long_choices_wrap_to_fit_a_phone(show):
    post = show(Card((Block(buttons=buttons(*(f"Maximiliana Ruiz {n}" for n in range(40)))),)))
    assert [len(row) for row in post.keyboard] == [2] * 20


def test_a_question_opens_the_reply_box_of_the_person_asked(show, ana, server):
    assert show(card(Span("Ana", ping=(ana,)), ", which day?", asks=Action("due"))).asks
    assert server.calls("sendMessage")[0].parameters["reply_markup"] == {"force_reply": True, "selective": True}


WORDS = st.sampled_from(
    ["@", "all", "/", "go", ".", "com", " ", "\n", "://", "https", "😀", "好", "1", "-", "\ud83d", "_"]
)
SPANS = st.builds(
    Span,
    st.lists(WORDS | st.text(max_size=3), max_size=12).map("".join),
    st.sampled_from(["plain", "bold", "struck", "code"]),
    st.sampled_from([None, None, "https://t.me/c/1/2"]),
    st.sampled_from([(), (), ("telegram:1",), ("slack:U1",)]),
)


@given(st.lists(SPANS, max_size=8), st.sampled_from([1, 40]))
def test_any_text_is_valid_and_telegram_finds_nothing_in_it(spans, repeats):
    rendered = render(card(*spans * repeats))
    entities = [entity.to_dict() for entity in rendered.entities]
    assert len(entities) <= MAX_ENTITIES
    assert problem_with(rendered.text, entities) is None
    assert len(with_found(rendered.text, entities)) == len(entities)
