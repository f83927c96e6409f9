"""What hints may and may not do to a transcript."""

from hypothesis import given
from hypothesis import strategies as st

from agent.perception.speech.guidance import prompt, respelled, spoken_language
from agent.perception.speech.passages import SpokenWord, passages, sentences
from domain.media import Hints


def reading(text, probability=0.9):
    return [SpokenWord(f" {word}", index, index + 1, probability, "en") for index, word in enumerate(text.split())]


def merged(plain, guided, hinted):
    return "".join(word.text for word in respelled(reading(plain), reading(guided), hinted)).strip()


def test_only_the_hinted_word_is_taken_from_the_guided_reading():
    plain, guided = "Kate Lynn will send the invoice by Friday", "Katelyn will send the invoice by Monday"
    assert merged(plain, guided, "Katelyn.") == "Katelyn will send the invoice by Friday"


def test_hints_are_not_appended():
    plain = "I will send the invoice to them by Friday"
    assert merged(plain, f"{plain} Katelyn", "Katelyn.") == plain


def test_an_echo_of_the_hints_is_ignored():
    assert merged("well maybe not", "Renew the contract", "Renew the contract.") == "well maybe not"


def test_chinese_hints_do_not_prompt_english_speech():
    assert prompt(Hints("zh-Hans", ("王芳", "Marek")), "en", reading("ask Mark", 0.3)) == "Marek."


def test_a_hint_near_what_was_heard_comes_before_a_crowd_of_others():
    hints = Hints(names=(*(f"Person{number}" for number in range(200)), "Katelyn"))
    assert prompt(hints, "en", reading("ask Katelin")).startswith("Katelyn, ")


def test_a_third_language_needs_clear_evidence():
    assert spoken_language({"cy": 0.6, "en": 0.3}, Hints()) == "en"
    assert spoken_language({"es": 0.97, "en": 0.01}, Hints()) == "es"


def test_one_garbled_sentence_puts_a_note_in_doubt():
    words = reading("The launch went very well and everyone was pleased with it.", 0.99)
    words += reading("Then the the sandwich road.", 0.4)
    [note] = passages(sentences(words, "en"), by_uploader=True)
    assert note.confidence < 0.75


@given(st.lists(st.text(st.characters())), st.sampled_from(["en", "zh"]))
def test_any_hints_make_a_short_prompt(terms, language):
    assert len((prompt(Hints(terms=tuple(terms)), language, reading("hm", 0.1)) or "").encode()) < 500
