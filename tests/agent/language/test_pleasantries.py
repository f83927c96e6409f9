import pytest

from agent.language.pleasantries import is_pleasantry


@pytest.mark.parametrize("text", ["thanks!", "OK, got it 👍", ":+1:", "thank you so much, bot", "好的，謝謝"])
def test_thanks_and_acknowledgements_are_pleasantries(text):
    assert is_pleasantry(text)


@pytest.mark.parametrize("text", ["thanks, and who owns it?", "ok move it", "yes", "no", "好的，改到周五", "?"])
def test_more_than_thanks_is_no_pleasantry(text):
    assert not is_pleasantry(text)
