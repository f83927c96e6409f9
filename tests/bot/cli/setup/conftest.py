import pytest

from bot.cli.setup import prompts
from bot.cli.terminal.screen import Screen


@pytest.fixture
def answering(weekloop, monkeypatch):
    """Runs `init` with an option and pairs of a question's words and its answer. Returns what it printed."""
    monkeypatch.setattr(Screen, "interactive", property(lambda _: True, lambda *_: None), raising=False)

    def run(option, *dialogue, status=0):
        left = list(dialogue)

        def answer(question):
            if not left:
                raise EOFError
            words, typed = left.pop(0)
            assert words in question
            return typed

        monkeypatch.setattr("builtins.input", answer)
        monkeypatch.setattr(prompts, "getpass", answer)
        ran = weekloop("init", option)
        assert (ran.status, left) == (status, []), ran
        return " ".join((ran.out + ran.err).split())

    return run
