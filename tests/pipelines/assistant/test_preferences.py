"""Preferences in answers. The model is scripted, so this shows what it is told, not how well it follows that."""

import pytest

from agent.memory.preferences import is_about_answers, styles_in
from tests.support.sample_team import ANA, DESIGN, REVIEW


@pytest.fixture
def team(team):
    team.start_model()
    return team


def told(team, sender, **options):
    """What the model is sent when this person asks."""
    team.ask(sender, f"why is the sky blue at {team.now:%H%M}?", "Which sky?", **options)
    return team.model.requests[-1].text


@pytest.mark.parametrize(
    ("words", "styles"),
    [
        ("keep answers short", "short"),
        ("answer me in Chinese", "in Chinese"),
        ("always reply in English, not in Chinese", "English"),
        ("I prefer detailed answers with bullet points", "full line"),
        ("don't give long answers", ""),
        ("no emoji in your answers", ""),
        ("以后用中文回答我", "in Chinese"),
        ("請用繁體中文回覆", "Traditional"),
        ("回答尽量简短，不要列表", "short"),
    ],
)
def test_styles_are_recognised_unless_they_are_denied(words, styles):
    assert is_about_answers(words)
    found = styles_in(words).values()
    assert bool(found) == bool(styles)
    assert all(word in " ".join(found) for word in styles.split())
    assert len(found) == len(styles.removeprefix("in ").split())


@pytest.mark.parametrize(
    "words",
    ["we reply to customers in English", "keep replies to customers short", "keep titles short", "客户邮件用英文回复"],
)
def test_how_the_team_writes_to_others_is_not_about_answers(words):
    assert not is_about_answers(words)


def test_a_preference_holds_in_other_chats_without_its_words(team):
    team.ask(ANA, "remember: keep answers short while the merger is secret", chat=DESIGN)
    team.ask(ANA, "remember: always call the merger Bluebird", chat=DESIGN)
    elsewhere = told(team, ANA)
    assert "as short as it can be" in elsewhere
    assert "merger" not in elsewhere
    assert all(words in told(team, ANA, chat=REVIEW) for words in ("keep answers short while", "Bluebird"))


def test_preferences_keep_to_their_share_of_a_small_window_with_the_newest_first(team):
    team.start_model(window=4096)
    for word in ("apples", "pears", "plums", "figs", "limes"):
        team.ask(ANA, f"remember: always spell {word} {'very ' * 50}carefully")
    sent = told(team, ANA)
    assert "limes" in sent
    assert "apples" not in sent
