import pytest

from agent.language.contrast import name_different_things


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("the EU invoice is paid", "Pay the US invoice"),
        ("fixed the login crash on Android", "Fix the login crash on iOS"),
        ("room 12 is painted", "Paint room 14"),
        ("上海的发票开好了", "开北京的发票"),
    ],
)
def test_texts_with_contrasting_qualifiers_name_different_things(text, title):
    assert name_different_things(text, title)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("the invoice is paid", "Pay the US invoice"),
        ("the US invoice is paid", "Pay the invoice"),
        ("the docs repo is archived", "Archive the docs repository"),
        ("发票开好了", "开北京的发票"),
    ],
)
def test_a_missing_or_shortened_qualifier_is_no_contrast(text, title):
    assert not name_different_things(text, title)
