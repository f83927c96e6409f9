"""`weekloop init --model`, with its answers given in this process."""

import os
import pty
import re
import stat
import sys
from pathlib import Path

import pytest

from agent.model.discovery import ListedModel
from bot.cli.setup import model_choice
from bot.cli.setup.model_choice import read_model
from bot.cli.setup.prompts import Prompts
from bot.cli.terminal.screen import Screen
from config import settings as settings_module
from config.settings import Settings
from domain.errors import InputError
from pipelines.evaluation import weekly_cost
from tests.support import chats
from tests.support.model.server import Fail

READY = {"ready": True}


@pytest.fixture
def init(answering, monkeypatch):
    """Takes the server that every default address leads to, and pairs of a question's words and its answer."""
    monkeypatch.setattr(weekly_cost, "TYPICAL_MESSAGES", 40)
    monkeypatch.setattr(weekly_cost, "WORKING_DAYS", 1)

    def run(server, *dialogue, status=0):
        for module, name in (
            (model_choice, "OLLAMA_SERVER"),
            (model_choice, "OPENAI_SERVER"),
            (settings_module, "OPENAI_SERVER"),
        ):
            monkeypatch.setattr(module, name, server.url)
        return answering("--model", *dialogue, status=status)

    return run


def saved():
    return dict(line.split("=", 1) for line in Path(".env").read_text().splitlines())


def test_a_local_model_is_chosen_from_the_list_and_its_small_window_is_pointed_out(serve, init):
    server = serve("ollama", window=4096, script=READY)
    Path("weekloop.toml").write_text("# mine")
    bare = server.url.removeprefix("http://").removesuffix("/v1")
    shown = init(server, ("Which?", "2"), ("address", bare), ("key", ""), ("Which model?", "2"), ("Use scripted?", ""))
    assert saved() == {"WEEKLOOP_MODEL": "scripted", "OPENAI_BASE_URL": server.url}
    assert (Path("weekloop.toml").read_text(), len(server.requests)) == ("# mine", 1)
    for words in (
        "1. another 2. scripted",
        "4,096 tokens",
        "OLLAMA_CONTEXT_LENGTH",
        "a typical week, with 40 messages",
    ):
        assert words in shown
    assert "prices" not in shown


def test_a_wrong_key_is_asked_for_again_and_the_servers_prices_are_used(serve, init):
    server = serve("openrouter", script=READY, key="sk-right")
    first = (("Which?", "3"), ("address", ""), ("key", "sk-wrong"), ("Which model?", "scripted"), ("Try again?", ""))
    shown = init(server, *first, ("address", ""), ("key", "sk-right"), ("Which model?", ""), ("Use scripted", "y"))
    settings = Settings()
    assert (settings.secrets, settings.weekloop_prompt_price, settings.weekloop_completion_price) == (
        ["sk-right"],
        2,
        8,
    )
    assert stat.S_IMODE(Path(".env").stat().st_mode) == 0o600
    assert ("refused the key" in shown, "at those prices" in shown, "sk-" in shown) == (True, True, False)


def test_the_cost_comes_from_the_stored_chat_and_the_users_prices(serve, init, weekloop, tmp_path):
    week = [(f"{9 + n % 5:02} 10:{n:02}", "launch", "Ana", f"I'll check invoice {n}.") for n in range(25)]
    weekloop("digest", chats.export(tmp_path / "week", *week), "--estimate")
    server = serve("groq", script=READY)
    prices = (("input tokens", "cheap"), ("input tokens", "$1000"), ("output tokens", "0"))
    shown = init(server, ("Which?", "3"), ("address", ""), ("key", "k"), ("model?", "scr"), *prices, ("Use", ""))
    estimate = weekloop("digest", "--estimate", "--json").json["estimate"]
    assert "last, with 25 messages" in shown
    assert f"out, or {estimate['prompt_tokens'] / 1000:.2f} at those prices WEEKLOOP_MODEL_INTERVAL" in shown
    hourly, once = (int(n.replace(",", "")) for n in re.findall(r"about ([\d,]+) tokens in", shown))
    assert 3 * once < hourly < 8 * once  # five readings, each with the instructions


def test_another_server_gets_nothing_of_the_last_one(serve, init):
    old, new = serve(), serve("bare", script=READY)
    mine = f"OTHER=1\nWEEKLOOP_MODEL=old\nOPENAI_BASE_URL={old.url}\nOPENAI_API_KEY=sk-old\nWEEKLOOP_PROMPT_PRICE=3\n"
    Path(".env").write_text(mine)
    start = (("Which?", ""), ("address", new.url), ("needs none", ""), ("Which model?", "my model #2"))
    start += (("How many tokens", "100"), ("How many tokens", "32,768"))
    assert "no model was saved" in init(new, *start, status=1)
    assert Path(".env").read_text() == mine
    init(new, *start, ("in place of old?", "y"))
    assert list(saved()) == ["OTHER", "WEEKLOOP_MODEL", "OPENAI_BASE_URL", "WEEKLOOP_MODEL_CONTEXT"]
    assert (Settings().weekloop_model, {request.key for request in new.requests}) == ("my model #2", {"none"})


def test_a_server_that_is_not_ready_saves_nothing(serve, init):
    server = serve()
    server.pages["/v1/models"] = Fail(503)
    assert "503" in init(server, ("Which?", "local"), ("address", ""), ("key", ""), ("Try again?", "n"))
    assert not Path(".env").exists()


def test_the_model_can_be_turned_off(serve, init):
    Path(".env").write_text("WEEKLOOP_MODEL=old\nOTHER=1\n")
    init(serve(), ("Which?", "1"), ("Stop using old?", "y"))
    assert saved() == {"OTHER": "1"}


def test_a_script_that_does_not_answer_the_offer_is_not_held_up(monkeypatch):
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "w") as keyboard, os.fdopen(theirs) as terminal:
        monkeypatch.setattr(sys, "stdin", terminal)
        assert Prompts(Screen()).offer("Add one now?", 0.01) == ""
        print("y", file=keyboard, flush=True)
        assert Prompts(Screen()).offer("Add one now?", 60) == "y"


def test_a_model_is_named_in_full_or_by_a_part_that_only_it_has():
    listed = [ListedModel(name) for name in ("gpt", "gpt-mini", "qwen3:8b", "qwen3:32b")]
    names = [read_model(typed, listed).name for typed in ("gpt", "MINI", "4", "unlisted")]
    assert names == ["gpt", "gpt-mini", "qwen3:32b", "unlisted"]
    with pytest.raises(InputError, match="qwen3:8b, qwen3:32b"):
        read_model("qwen", listed)
