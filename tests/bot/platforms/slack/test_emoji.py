import pytest

from bot.platforms.slack.emoji import emoji_named, with_emoji


@pytest.mark.parametrize(
    ("name", "character"),
    [("+1", "👍"), ("thumbsup::skin-tone-4", "👍"), ("-1", "👎"), ("large_green_circle", "🟢"), ("our_logo", None)],
)
def test_a_name_gives_its_character(name, character):
    assert emoji_named(name) == character


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (":tada: shipped:white_check_mark:", "🎉 shipped✅"),
        (":+1::skin-tone-2::our_logo::x:", "👍:our_logo:❌"),
        ("好的:ok_hand:明天发", "好的👌明天发"),
        ("at 10:100:30, a:b:c and std::link::open", "at 10:100:30, a:b:c and std::link::open"),
    ],
)
def test_names_in_a_text_become_characters(text, shown):
    assert with_emoji(text) == shown
