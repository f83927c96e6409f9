"""The relay's files, and the checks on a request of several steps."""

import re
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks import answer
from tests.benchmarks.assistant.exchange import Exchange
from tests.benchmarks.assistant.relay_folder import RelayFolder
from tests.benchmarks.assistant.tasks import CALLED, TASKS, mistakes_in
from tests.benchmarks.assistant.team import InventedTeam
from tests.benchmarks.relay import RelayedModel
from tests.support.model.server import Request, Say


def test_a_call_waits_for_its_reply_and_is_printed_without_what_was_printed_before(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(answer, "SETTLE_SECONDS", 0)
    folder, messages = RelayFolder(tmp_path), [{"role": "system", "content": "Be brief."}]
    folder.running_mark("01").touch()
    model = RelayedModel(folder, "01")
    with ThreadPoolExecutor(1) as thread:
        for call, words in (("01-1", "first"), ("01-2", "second")):
            messages = [*messages, {"role": "user", "content": words}]
            said = thread.submit(model, Request({"messages": messages}, ""))
            answer.wait_for_calls(folder)
            answer.show(folder, afresh=False)
            folder.write(f"{call}.reply", answer.checked(call, {"json": {"n": 1}}, folder.waiting()))
            assert said.result() == Say('{"n":1}')
    printed = capsys.readouterr().out
    assert [printed.count(text) for text in ("Be brief.", "\nfirst", "\nsecond")] == [1, 1, 1]


def test_a_task_ends_right_only_with_all_its_changes_and_no_other(tmp_path):
    invented, task = InventedTeam("en", tmp_path), {"changes": {"8": {"status": "done"}}}
    with invented.copy() as team:
        exchange, mistakes = Exchange(invented, team), []
        for command in ("show T-8", "done T-8", "done T-9"):
            exchange.ask(command)
            mistakes.append([mistake.split()[0] for mistake in mistakes_in(exchange, task)])
    assert mistakes == [["T-8"], [], ["T-9"]]


def test_no_expected_fact_can_be_met_by_repeating_the_request():
    assert not [fact for task in TASKS for fact in task.get("says", ()) if re.search(fact, task["text"], re.IGNORECASE)]


def test_the_words_that_call_a_todo_fit_no_other_title():
    todos = tomllib.loads(Path(__file__).with_name("team.toml").read_text(encoding="utf-8"))["todos"]
    for number, words in CALLED.items():
        fitting = [key for key, todo in todos.items() for title in todo["title"] if re.search(words, title.lower())]
        assert fitting == [number, number]
