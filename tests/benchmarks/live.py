"""How quickly a real `weekloop serve` answers and stores, and what it costs while idle.

    python -m tests.benchmarks.live [--messages N] [--platform slack|telegram]

The bot runs on SQLite against the loopback platforms, which share its machine. One person presses Done and Undo and
asks for "my todos", in turn: with nothing else going on, while a voice note is transcribed, and during the digest of
a busy week. That week is the tuned cases' words, said in ten chats as fast as the bot stores them. Times are taken by
the platform. Memory and CPU are read from /proc, so this needs Linux. A missed target exits with 1.
"""

import argparse
import math
import os
import sys
import time
from contextlib import chdir
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlmodel import func, select

from storage.events import EventRow
from tests.benchmarks.digest import messages
from tests.live.fixtures import staged
from tests.live.phone import Phone
from tests.live.steps import digest_of, wait_until_idle
from tests.pipelines.ingest.test_attachments import attach
from tests.support import voices

IDLE_SECONDS, IDLE_ROUNDS = 5, 40
CHATS, PEOPLE = 10, 30
AHEAD = 400  # messages said and not yet stored, at most
TARGETS = {  # the least and the most
    "Idle: memory, MB": (0, 200),
    "Idle: press acknowledged, p95 ms": (0, 200),
    "Idle: mention answered, p95 ms": (0, 1000),
    "During transcription: press acknowledged, p95 ms": (0, 200),
    "Messages stored a second": (200, math.inf),
    "During a digest: press acknowledged, p95 ms": (0, 200),
    "During a digest: mention answered, p95 ms": (0, 1000),
}


@dataclass
class Waits:
    """In seconds. Slack is acknowledged before the press is carried out, and Telegram after."""

    acknowledged: list = field(default_factory=list)
    carried_out: list = field(default_factory=list)
    answered: list = field(default_factory=list)

    def figures(self, when):
        return {
            f"{when}: press acknowledged, p95 ms": p95(self.acknowledged),
            f"{when}: press carried out, p95 ms": p95(self.carried_out),
            f"{when}: mention answered, p95 ms": p95(self.answered),
            f"{when}: rounds timed": len(self.answered),
        }


def p95(seconds):
    return 1000 * sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1]


def time_a_round(stage, dispatch, waits):
    server, on_slack = stage.server, stage.platform == "slack"
    calls = server.calls_to if on_slack else server.calls

    def until(method, act, chat=None):
        def new_calls():
            asked = ((call, call.arguments if on_slack else call.parameters) for call in calls(method)[before:])
            return [
                call for call, sent in asked if not chat or chat.endswith(f":{sent.get('channel') or sent['chat_id']}")
            ]

        before, start = len(calls(method)), time.monotonic()
        act()
        return stage.wait_for(new_calls)[0].at - start

    card = stage.now(dispatch)
    label = "Undo" if "Undo" in card.buttons else "Done"
    answer = "chat.postEphemeral" if on_slack else "answerCallbackQuery"
    waits.carried_out.append(until(answer, lambda: Phone(stage, stage.priya).press_without_waiting(card, label, "T-1")))
    if on_slack:
        waits.acknowledged.append(next(e for e in reversed(server.envelopes) if e.type == "interactive").ack_seconds)
    else:
        waits.acknowledged.append(waits.carried_out[-1])
    stage.wait_for(lambda: label not in stage.now(dispatch).buttons)
    post = "chat.postMessage" if on_slack else "sendMessage"
    waits.answered.append(until(post, lambda: server.mention(stage.finance, stage.priya, "my todos"), stage.finance))


def idle_cost(process):
    def cpu_seconds():
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    before = cpu_seconds()
    time.sleep(IDLE_SECONDS)
    return {
        "Idle: memory, MB": megabytes(process),
        "Idle: CPU, % of a core": 100 * (cpu_seconds() - before) / IDLE_SECONDS,
    }


def megabytes(process):
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def say_a_week(stage, chats, people, size):
    """Return how many messages were stored a second."""
    week = [(copy, event) for copy, _, event, _ in islice(messages(), size)]
    first, step = datetime.now(UTC) - timedelta(days=6), timedelta(days=6) / size
    speakers, next_voice = {}, count()

    def wait_until_stored(number):
        while stored() < number:
            time.sleep(0.02)

    def stored():
        with stage.database.read() as session:
            return session.exec(select(func.count()).select_from(EventRow)).one()

    before, start = stored(), time.monotonic()
    for number, (copy, event) in enumerate(week):
        if event.speaker not in speakers:
            speakers[event.speaker] = people[next(next_voice) % len(people)]
        stage.server.say(chats[copy % len(chats)], speakers[event.speaker], event.text, at=first + step * number)
        if number % (AHEAD // 2) == 0:
            wait_until_stored(before + number - AHEAD // 2)
    wait_until_stored(before + size)
    return size / (time.monotonic() - start)


def while_transcribing(stage, dispatch):
    note = voices.save(Path("note.ogg"), *[voices.load(voices.DEMO_NOTE), voices.silence(1)] * 10).read_bytes()
    message, waits = attach(stage, stage.tom, "voice", note), Waits()
    while not waits.answered or len(stage.stored(stage.launch, message)) < 2:
        time_a_round(stage, dispatch, waits)
        time.sleep(0.5)  # within the limit on one person's mentions
    Phone(stage, stage.ana).tap(stage.digest(), "Approve all")  # so that the week's digest starts afresh
    return waits


def measure(stage, size):
    people = [stage.server.add_user(f"Colleague{number} Example") for number in range(PEOPLE)]
    chats = [stage.server.add_chat(f"project-{number}") for number in range(CHATS)]
    stage.team["watch"] += chats
    process = stage.spawn(installed=True)
    Phone(stage, stage.ana).tap(digest_of(stage, (stage.priya, "I'll send the budget by Thursday")), "Approve all")
    [dispatch] = stage.posts(stage.finance)

    idle, busy = Waits(), Waits()
    for _ in range(IDLE_ROUNDS):
        time_a_round(stage, dispatch, idle)
    wait_until_idle(stage)
    figures = idle_cost(process) | idle.figures("Idle")
    figures |= while_transcribing(stage, dispatch).figures("During transcription")
    figures["Messages stored a second"] = say_a_week(stage, chats, people, size)

    start, earlier = time.monotonic(), len(stage.posts(stage.review))
    stage.server.mention(stage.review, stage.ana, "digest")
    while not busy.answered or len(stage.posts(stage.review)) == earlier:
        time_a_round(stage, dispatch, busy)
    figures |= busy.figures("During a digest") | {"The digest, s": time.monotonic() - start}
    digest = stage.posts(stage.review)[-1]
    assert f"Read {size:,} messages" in digest.text, digest.text

    wait_until_idle(stage)
    start = time.monotonic()
    Phone(stage, stage.ana).press_without_waiting(digest, "Drop")
    stage.changed(digest)
    figures["Drop on that digest, until redrawn, ms"] = 1000 * (time.monotonic() - start)
    return figures | {"Memory after the digest, MB": megabytes(process)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=int, default=10_000)
    parser.add_argument("--platform", choices=["slack", "telegram"])
    options = parser.parse_args()
    results = {}
    for platform in [options.platform] if options.platform else ["slack", "telegram"]:
        with (
            TemporaryDirectory() as folder,
            chdir(folder),
            staged(platform, Path(folder), f"{folder}/live.db") as stage,
        ):
            results[platform] = measure(stage, options.messages)

    print(f"| | {' | '.join(map(str.title, results))} | Target |\n|---|{'---:|' * len(results)}---|")
    all_met = True
    for name in next(iter(results.values())):
        values = [figures[name] for figures in results.values()]
        least, most = TARGETS.get(name, (0, math.inf))
        is_met = all(least <= value <= most for value in values)
        target = (f"≥ {least}" if least else f"≤ {most}") if name in TARGETS else ""
        print(f"| {name} | {' | '.join(f'{value:,.0f}' for value in values)} | {target}{'' if is_met else ' MISSED'} |")
        all_met &= is_met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
