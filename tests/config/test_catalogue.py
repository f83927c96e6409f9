from datetime import date
from string import Formatter
from typing import get_args

from config.catalogue import Catalogue, entries
from domain.teams import Language

LANGUAGES = set(get_args(Language))


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_every_entry_has_every_language():
    assert [key for key, texts in entries().items() if texts.keys() != LANGUAGES] == []


def test_translations_have_the_same_placeholders():
    unequal = [
        (key, language)
        for key, texts in entries().items()
        for language, text in texts.items()
        if placeholders(text) != placeholders(texts["en"])
    ]
    assert unequal == []


def test_a_count_chooses_the_plural_and_values_are_never_templates():
    say = Catalogue("en")
    assert [say("chats", n=n) for n in (0, 1, 2)] == ["0 chats", "1 chat", "2 chats"]
    assert say("goes_to", chat="{n}||{0}") == "goes to {n}||{0}"


def test_a_day_shows_its_year_only_when_that_is_another():
    today = date(2026, 3, 9)
    assert Catalogue("en").day(date(2026, 3, 12), today) == "Thu 12 Mar"
    assert Catalogue("en").day(date(2027, 3, 12), today) == "12 Mar 2027"
    assert Catalogue("zh-Hant").day(date(2026, 3, 12), today) == "3月12日週四"


def test_days_on_either_side_of_new_year_keep_their_weekday():
    assert Catalogue("en").day(date(2027, 1, 4), date(2026, 12, 31)) == "Mon 4 Jan"
    assert Catalogue("en").day(date(2026, 12, 28), date(2027, 1, 1)) == "Mon 28 Dec"
