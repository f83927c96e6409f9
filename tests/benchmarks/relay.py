"""Plays twenty requests of several steps at once, with a model that answers through files.

    python -m tests.benchmarks.relay DIR [--only 3 11] [--window TOKENS]

Each request in assistant/tasks.toml gets its own copy of the invented team, and its own server on loopback for the
`openai` package. The server leaves each call in DIR and waits; `python -m tests.benchmarks.answer` shows and answers
them. The asker presses whatever starts or confirms a plan. The results are printed, and saved with the cards and the
traces in DIR/results.
"""

import argparse
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from unittest.mock import patch

import structlog

from agent.execution.tool_calls import TIMEOUT_SECONDS
from agent.model.tokens import PER_TURN, estimate
from domain.traces import Usage
from storage import traces
from tests.benchmarks.assistant.exchange import Exchange
from tests.benchmarks.assistant.relay_folder import RelayFolder
from tests.benchmarks.assistant.tasks import TASKS, mistakes_in
from tests.benchmarks.assistant.team import LANGUAGES, InventedTeam
from tests.support import speed
from tests.support.model.server import Say

DAY = 86_400
NO_LIMITS = {"weekloop_model_timeout": DAY, "weekloop_model_rate": 10_000, "openai_api_key": None}
SLOWDOWN = 1000
MAX_PRESSES = 8
SHOWN = ("messages", "tools", "tool_choice", "response_format")


@dataclass(frozen=True)
class Result:
    mistakes: list[str]
    route: str
    usage: Usage
    record: str  # the presses, cards and traces


class RelayedModel:
    """A script for the model server that passes each call through the folder, and counts its tokens."""

    def __init__(self, folder, task):
        self.usages = []
        self._folder, self._task, self._numbers = folder, task, count(1)

    def __call__(self, request):
        shown = {key: request.body[key] for key in SHOWN if request.body.get(key)}
        reply = self._folder.ask(f"{self._task}-{next(self._numbers)}", shown)
        calls = tuple((call["name"], _as_text(call["arguments"])) for call in reply.get("calls", ()))
        written = reply.get("text", "") + "".join(name + arguments for name, arguments in calls)
        self.usages.append(Usage(1, _prompt_tokens(shown), estimate(written)))
        return Say(reply.get("text"), calls)


def _as_text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _prompt_tokens(request):
    """The messages, the tools' definitions and the reply's schema."""
    messages = request["messages"]
    parts = [message.get("content") for message in messages]
    parts += [text for m in messages for call in m.get("tool_calls", ()) for text in call["function"].values()]
    parts += [request.get("tools"), request.get("response_format")]
    return PER_TURN * len(messages) + sum(estimate(_as_text(part)) for part in parts if part)


def play(invented, task, model, window):
    with invented.copy() as team:
        team.start_model(window=window, **NO_LIMITS)
        team.model.script = model
        exchange = Exchange(invented, team)
        try:
            exchange.ask(task["text"])
            while len(exchange.pressed) < MAX_PRESSES and (ways := exchange.confirming or exchange.primary):
                exchange.press(*ways[0])
            mistakes = list(mistakes_in(exchange, task))
        except Exception as error:  # the other requests go on
            mistakes = [f"crashed: {error!r}"]
        roots = [row.root for row in reversed(team.read(traces.latest, team.config.name, 100))]
        pressed = f"Pressed: {[button.label for button in exchange.pressed]}"
        record = [pressed, exchange.transcript(), *(f"Trace: {_as_text(asdict(root))}" for root in roots)]
    route = ", ".join(dict.fromkeys(root.facts["way"] for root in roots if "way" in root.facts))
    return Result(mistakes, route or "-", sum(model.usages, Usage()), "\n\n".join(record))


def play_all(folder, tasks, window):
    def play_one(name):
        try:
            return play(teams[tasks[name]["language"]], tasks[name], RelayedModel(folder, name), window)
        finally:
            folder.running_mark(name).unlink()

    for name in tasks:
        folder.running_mark(name).touch()
    monotonic = time.monotonic
    with (
        tempfile.TemporaryDirectory() as databases,
        # A model that answers twenty conversations by turns takes minutes, which must not count against a time budget.
        patch("time.monotonic", lambda: monotonic() / SLOWDOWN),
        patch.dict(TIMEOUT_SECONDS, dict.fromkeys(TIMEOUT_SECONDS, DAY)),
        ThreadPoolExecutor(len(tasks)) as threads,
    ):
        teams = {language: InventedTeam(language, databases) for language in LANGUAGES}
        return dict(zip(tasks, threads.map(play_one, tasks), strict=True))


def report(folder, tasks, results):
    lines, records = [], []
    for name, result in results.items():
        outcome = f"{name} {tasks[name]['language']} {'WRONG' if result.mistakes else 'right'}"
        lines += [f"{outcome}  {_cost(result.usage)}  route: {result.route}", *(f"     {m}" for m in result.mistakes)]
        records.append(f"==== {outcome}: {tasks[name]['text']}\n\n{result.record}")
    right = sum(not result.mistakes for result in results.values())
    lines.append(f"{right} of {len(results)} right  {_cost(sum((r.usage for r in results.values()), Usage()))}")
    (folder.path / "results").mkdir()
    (folder.path / "results/summary.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    (folder.path / "results/cards.txt").write_text("\n\n".join(records) + "\n", encoding="utf-8")
    print(*lines, sep="\n")


def _cost(usage):
    return (
        f"{usage.model_calls:2} calls, {usage.prompt_tokens:6} prompt and {usage.completion_tokens:4} completion tokens"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dir", type=Path, help="a new or empty folder")
    parser.add_argument("--only", type=int, nargs="+", choices=range(1, len(TASKS) + 1), metavar="N")
    parser.add_argument("--window", type=int, default=128_000, help="the model's window, in tokens")
    options = parser.parse_args()
    options.dir.mkdir(parents=True, exist_ok=True)
    if any(options.dir.iterdir()):
        parser.error(f"{options.dir} is not empty, and its replies would be taken for new ones. Name another folder.")
    speed.apply()
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    tasks = {f"{number:02}": TASKS[number - 1] for number in options.only or range(1, len(TASKS) + 1)}
    folder = RelayFolder(options.dir)
    report(folder, tasks, play_all(folder, tasks, options.window))


if __name__ == "__main__":
    main()
