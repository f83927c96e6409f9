import pytest

from agent.language.references import references_in, share_a_reference


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("I'll take ENG-431 and ds-88", ["ENG-431", "DS-88"]),
        ("see pr 210, or issue #17", ["PR #210", "#17"]),
        ("https://git.example/acme/site/pull/210/files", ["PR #210"]),
        ("https://tracker.example/browse/OPS-7", ["OPS-7"]),
        ("修一下ENG-431的问题", ["ENG-431"]),
        ("it must be UTF-8, with SHA-256, by mid-2027", []),
        ("we ship weekloop-1.20 at https://example.org/news", []),
    ],
)
def test_tickets_are_told_from_other_numbers(text, labels):
    assert [reference.label for reference in references_in(text)] == labels


def test_a_number_is_the_same_ticket_however_it_is_written():
    assert share_a_reference("Review PR #210", "merged #210") is True
    assert share_a_reference("Review PR #210", "merged #211") is False
    assert share_a_reference("Review PR #210", "merged it") is None
