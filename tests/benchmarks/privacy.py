"""What masking, retention and an erasure cost. Run as `python -m tests.benchmarks.privacy`."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory

from agent.perception.masking import masked, masked_event
from bot.wiring import wired
from domain.events import Event
from domain.teams import Team
from pipelines.ingest.storing import store
from pipelines.privacy import erasure, retention
from storage import teams
from storage.batches import batched

MESSAGES, PEOPLE = 100_000, 20
CHAT = (
    "I'll send the budget to finance by Thursday, once Tom has looked at the numbers.",
    "ok, thanks",
    "我周五前把报价单发给客户，有问题再找你。",
    "Is anyone else seeing the signup page hang?",
    "Merged https://example.com/acme/web/pull/4821, please take a look",
    "The staging password is hunter2 until Friday",
)
HOSTILE = (
    "password",
    "password=",
    "pw for a ",
    'pw:"',
    "key=a",
    "密码是",
    "4111 ",
    "pw_",
    "mysql -u ",
    "curl -u ",
    "password I a ",
    "密码我",
    "1",
    "://a:",
    "sk-",
    "eyJabcdefgh.",
)


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = time.process_time()
    yield
    print(f"{what}: {time.process_time() - started:.2f} s of CPU")


def main() -> None:
    pick, now = random.Random(1).choice, datetime.now(UTC)
    events = [Event("slack:C1", str(n), f"slack:U{n % PEOPLE}", now, pick(CHAT)) for n in range(MESSAGES)]
    with timed(f"masking {MESSAGES:,} messages"):
        list(map(masked_event, events))
    for size in (20_000, 200_000):
        with timed(f"masking {len(HOSTILE)} hostile texts of {size:,} characters"):
            for piece in HOSTILE:
                masked(piece * (size // len(piece)))
    with TemporaryDirectory() as folder, wired(f"{folder}/privacy.db") as (app, _):
        with app.db.write() as session:
            teams.add(session, Team("big"))
        for batch in batched(events, 1000):
            with app.transaction("big") as tx:
                store(tx, batch)
        with timed("retention with nothing due"):
            retention.apply(app)
        with timed(f"erasing one person's {MESSAGES // PEOPLE:,} messages"):
            erasure.erase(app, ["slack:U0"], "terminal")
        app.clock = lambda: now + timedelta(days=91)
        with timed("purging all the rest"):
            retention.apply(app)


if __name__ == "__main__":
    main()
