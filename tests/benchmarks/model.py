"""What the model path costs and what it loses, against a scripted server that answers from labels.

python -m tests.benchmarks.model
"""

import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import cycle
from pathlib import Path

from agent.model.window import CAUTIOUS_WINDOW, HOSTED_WINDOW
from agent.weekly_run import extract_and_check
from bot.wiring import wired
from config.settings import Settings
from domain.extraction import Week
from pipelines.evaluation.case_files import TUNED, cases_in, read_case
from pipelines.evaluation.replay import replay
from pipelines.evaluation.scoring import Score, score
from tests.support.model.perfect import PerfectModel
from tests.support.model.server import ModelServer, count_tokens
from tests.support.settings import as_settings

LATENCY = 2.0
LARGE, SMALL = 128_000, 4096
PROMPT_SIZES = (  # messages, the kind of server, and its window
    *((size, "vllm", LARGE) for size in (100, 400, 1000, 1500, 3000)),
    *((1000, "vllm", window) for window in (HOSTED_WINDOW, 32_768)),
    (1000, "ollama", SMALL),
    (1000, "openai", LARGE),
)


@contextmanager
def extractor_on(server, **settings):
    values = as_settings(server.env) | settings
    with tempfile.TemporaryDirectory() as folder:
        chosen = Settings(_env_file=None, openai_api_key=None, weekloop_model_rate=100_000, **values)
        with wired(str(Path(folder, "benchmark.db")), chosen) as (app, _):
            yield app.extractor("benchmark")


def busy_week(name, size):
    """A case as one week of `size` messages: its talk, repeated in further chats, each copy with todos of its own."""
    case = read_case(TUNED / f"{name}.json")
    talk = [event for week in case.weeks for event in week]
    events, labels = [], []
    for number, event in zip(range(size), cycle(talk)):
        copy, place = divmod(number, len(talk))
        moment = talk[0].time + timedelta(days=5) * (place / len(talk))
        reply_to = event.reply_to and f"{copy + 1}{event.reply_to:0>4}"
        moved = {"chat": f"{event.chat}-{copy}", "message": f"{copy + 1}{event.message:0>4}", "reply_to": reply_to}
        events.append(replace(event, time=moment, **moved))
    present = {event.message for event in events}
    for copy in range(size // len(talk) + 1):
        for label in case.labels:
            evidence = frozenset(f"{copy + 1}{message:0>4}" for message in label.evidence)
            if evidence <= present:
                state = replace(label.final, due=None)
                labels.append(replace(label, title=f"{label.title} {copy}", evidence=evidence, weeks=(state,)))
    events.sort(key=lambda event: event.time)
    return replace(case, weeks=(tuple(events),), labels=tuple(labels)), Week(case.team, case.roster, events)


def plain_tokens(week):
    """Of the week as a plain dated transcript."""
    rows = (f"{e.time:%Y-%m-%d %H:%M} {week.roster.name_of(e.speaker)}: {e.text}" for e in week.events)
    return count_tokens("\n".join(rows))


def prompt_size():
    print("Prompts against a plain dated transcript. No window is set, and openai does not tell its own")
    for size, vendor, window in PROMPT_SIZES:
        for name in ("saas-launch", "factory"):
            case, week = busy_week(name, size)
            perfect = PerfectModel(case)
            server = ModelServer(vendor, script=perfect, window=window)
            with server, extractor_on(server, weekloop_model_context=None) as extractor:
                expected, found = extractor.plan(week).expected, extract_and_check(week, extractor)
                taken = extractor.model.context
            withheld = len({perfect.place(event) for event in week.events} - perfect.read)
            print(
                f"  {size:>5,} messages, {vendor:6} taken as {taken:>7,}, {name:12}:",
                f"{found.usage.prompt_tokens / plain_tokens(week):.2f} times {plain_tokens(week):,} tokens,",
                f"{found.usage.model_calls} calls, {withheld} withheld, caveats {[c.code for c in found.caveats]};",
                f"estimate {expected.tokens / found.usage.tokens:.2f} times the tokens used",
            )


def parallel_time(window):
    print(f"10,000 messages, with {LATENCY:g} s for each reply, window {window:,}")
    case, week = busy_week("saas-launch", 10_000)
    perfect, replies = PerfectModel(case), {}

    def remembered(request):  # so that the stand-in's own work is not timed
        if request.text not in replies:
            replies[request.text] = perfect(request)
        return replies[request.text]

    def seconds(latency, **settings):
        server = ModelServer(script=remembered, window=window, latency=latency)
        with server, extractor_on(server, **settings) as extractor:
            started = time.monotonic()
            found = extract_and_check(week, extractor)
            assert not found.caveats, found.caveats
            return time.monotonic() - started, found.usage.model_calls

    calls = seconds(0)[1]
    together, in_turn = seconds(LATENCY)[0], seconds(LATENCY, weekloop_model_parallel=1)[0]
    print(f"  {calls} calls, {together:.1f} s against {in_turn:.1f} s one at a time: {together / in_turn:.2f}")


def losses():
    print("A perfect reading of the tuned cases, after the pipeline")
    cases = [case for case in cases_in(TUNED) if not case.partial]
    for window in (LARGE, SMALL):
        total = Score()
        for case in cases:
            with ModelServer(script=PerfectModel(case), window=window) as server, extractor_on(server) as extractor:
                total += score(case, replay(case, lambda week, extractor=extractor: extract_and_check(week, extractor)))
        print(f"  window {window:>7,}: exact {total.measures['exact']:.3f} of {total.tally['labelled']} todos", end="")
        print(f" in {len(cases)} cases", *total.mistakes, sep="\n    ")


if __name__ == "__main__":
    prompt_size()
    parallel_time(LARGE)
    parallel_time(CAUTIOUS_WINDOW)
    losses()
