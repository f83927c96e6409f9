"""How long commands take in a large team, and what the search index adds to storing messages.

python -m tests.benchmarks.commands [MESSAGES [DATABASE_URL]]
"""

import random
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from statistics import median

from agent.language.search_words import index_words
from bot.wiring import wired
from domain.events import Chat, Event
from domain.people import Person
from domain.requests import Request
from domain.teams import Team
from domain.todos import Evidence, Todo
from pipelines.commands.route import run_command
from storage import events, search, teams, todos

NOW = datetime.now(UTC)
CHATS = [f"slack:C{number}" for number in range(5)]
PEOPLE = [Person((f"slack:U{number}",), f"Member{number} Example") for number in range(200)]
TEAM = Team("large", watch=tuple(CHATS), review="slack:REVIEW", approvers=(PEOPLE[0].id,), people=tuple(PEOPLE))
ENGLISH = ["the", "budget", "send", "report", *(f"word{number}" for number in range(20_000))]
CHINESE = ["预算", "报价", *(chr(0x4E00 + n % 2500) + chr(0x4E00 + n * 7 % 2477) for n in range(20_000))]
ZIPF = list(accumulate(1 / rank for rank in range(1, 20_001)))
COMMANDS = [
    *("my todos", "todos", "overdue", "show T-5000", "why T-5000", "done T-5000", "assign T-5000 to Member7"),
    *("add todo: book the venue", "track this", "search budget", "search word19000 report", "search nowhere"),
    *("搜索 预算", "搜索 预"),
]


def sentence(rng, length):
    words, gap = (CHINESE, "") if rng.random() < 0.3 else (ENGLISH, " ")
    return gap.join(rng.choices(words[: len(ZIPF)], cum_weights=ZIPF, k=length))


def fill(app, count):
    rng, storing, indexing = random.Random(1), 0.0, 0.0
    with app.db.write() as session:
        teams.save(session, TEAM)
    for first in range(0, count, 5000):
        batch = [
            Event(CHATS[n % 5], str(n), PEOPLE[n % 200].id, NOW - timedelta(seconds=count - n), sentence(rng, 12))
            for n in range(first, first + 5000)
        ]
        with app.db.write() as session:
            start = time.process_time()
            events.save(session, TEAM.name, batch, NOW)
            stored = time.process_time()
            search.index(session, TEAM.name, batch, index_words)
        storing, indexing = storing + stored - start, indexing + time.process_time() - stored
    storing, indexing = (seconds / count * 100_000 for seconds in (storing, indexing))
    print(f"CPU for each 100,000 messages: {storing:.1f} s to store, {indexing:.1f} s to index")
    with app.transaction(TEAM.name) as tx:
        todos.save(tx.session, TEAM.name, [invented(rng, tx.next_todo_id()) for _ in range(10_000)])


def invented(rng, name):
    evidence = tuple(Evidence(CHATS[0], f"{name}.{n}", sentence(rng, 12), NOW) for n in range(2))
    due = NOW.date() + timedelta(days=rng.randint(-20, 20))
    return Todo(sentence(rng, 6), CHATS[0], NOW, name, rng.choice(PEOPLE).id, due, evidence=evidence)


def timed(app, text):
    """From opening the transaction to having the reply, which is then rolled back."""
    event = Event(CHATS[0], "asked", PEOPLE[0].id, NOW, text, reply_to="0")
    start, cpu = time.perf_counter(), time.process_time()
    with app.transaction(TEAM.name) as tx:
        assert run_command(tx, Request(Chat(CHATS[0], "general"), event, event.speaker, text)) is not None, text
        tx.session.flush()
        taken = time.perf_counter() - start, time.process_time() - cpu
        tx.session.rollback()
    return taken


def main(count="1000000", url=None):
    with tempfile.TemporaryDirectory() as folder, wired(url or f"{folder}/large.db") as (app, engine):
        fill(app, int(count))
        with engine.running(app):
            for text in COMMANDS:
                runs = [timed(app, text) for _ in range(5)]
                wall, cpu = (median(values) * 1000 for values in zip(*runs, strict=True))
                print(f"{wall:6.0f} ms {cpu:6.0f} ms of CPU (first {runs[0][1] * 1000:.0f})  {text}")


if __name__ == "__main__":
    main(*sys.argv[1:])
