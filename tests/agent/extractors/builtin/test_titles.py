import pytest

from tests.agent.extractors.builtin.chat import events, extract, found


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        (("bo: the store room is a mess", "ana: I'll clean it up tomorrow"), "Clean up the store room"),
        (("bo: DS-1234 still needs a review", "ana: I'll review it tomorrow"), "Review DS-1234"),
        (("ana: I'll start migrating the mailing lists tomorrow",), "Migrate the mailing lists"),
        (("ana: I'll send you my slides by Friday, unless I hear otherwise",), "Send the slides"),
        (
            ("bo: ENG-431: Export fails on empty rows", "ana: I'll fix it by Friday"),
            "Fix ENG-431: Export fails on empty rows",
        ),
        (("li: 打印机又卡纸了", "wang: 我明天来修"), "修打印机"),
    ],
)
def test_a_title_names_the_work_without_the_chat(lines, title):
    assert [each for each, _, _ in found(*lines)] == [title]


def test_a_link_to_a_pull_request_becomes_its_number():
    ((title, _, _),) = found("ana: I'll merge https://github.com/example/shop/pull/482 tomorrow")
    assert "#482" in title
    assert "http" not in title


def test_a_rambling_promise_gets_a_short_title():
    ((title, _, _),) = found(
        "ana: I'll rewrite the import guide by Friday because the old one, which nobody has touched since we moved to "
        "the new server and changed all of the paths, keeps sending people to the wrong place and I am tired of it"
    )
    assert title == "Rewrite the import guide"


def test_work_that_cannot_be_named_is_only_suggested():
    extraction = extract(events("ana: I'll send the email"))
    assert extraction.changes == ()
    assert [change.after.title for change in extraction.suggestions] == ["Send the email"]


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("bo: Acme sent the contract. I'll sign it on Thursday", "Sign the contract"),
        ("bo: The client sent over the brief. I'll read it tomorrow", "Read the brief"),
        ("wang: 晓燕，合同周五前寄给我", "寄合同"),
    ],
)
def test_the_thing_that_is_handed_over_is_the_object(line, title):
    assert [change.after.title for change in extract(events(line)).changes] == [title]
