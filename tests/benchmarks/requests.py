"""How many of a lead's ordinary requests the bot gets right without a model.

    python -m tests.benchmarks.requests FILE [--mistakes]

The approver says each request in the review chat of a fresh copy of the invented team in assistant/team.toml. FILE is
TOML like assistant/requests.toml, with a table [en] or [zh] or both. Todos are given by number, and people by their key
in team.toml:

    [en]
    questions = [{ text = "Mei's todos", must = [6, 8, 22], may = [21] }]
    acts = [
      { text = "assign T-18 to Bo", todo = 18, set = { owner = "bo" } },
      { text = "cancel launch", todo = 3, among = [3, 14], set = { status = "cancelled" } },  # a choice is right
      { text = "add todo: Bo to buy milk by Friday", add = { title = "milk", owner = "bo", due = 2026-03-20 } },
      { text = "nudge Bo", nudge = "bo", must = [9], may = [7, 25] },
    ]
    impossible = [{ text = "water the plants" }]  # right when nothing changes and buttons are offered
"""

import argparse
import tempfile
import tomllib
from collections import Counter
from pathlib import Path

import structlog

from tests.benchmarks.assistant.exchange import Exchange
from tests.benchmarks.assistant.scoring import JUDGES, Verdict
from tests.benchmarks.assistant.team import LANGUAGES, InventedTeam
from tests.support import speed


def play(invented, kind, request):
    """The verdict on one request, and what was pressed and posted."""
    with invented.copy() as team:
        exchange = Exchange(invented, team)
        try:
            exchange.ask(request["text"])
            verdict = JUDGES[kind](exchange, request)
        except Exception as error:  # one crash must not cost the run, which may be the only one
            verdict = Verdict(f"crashed: {error!r}", exchange.has_acted)
        return verdict, f"pressed {[button.label for button in exchange.pressed]}\n{exchange.transcript()}"


def score(labelled, *, show_mistakes=False):
    asked, right, wrong_acts = Counter(), Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        for language, kinds in labelled.items():
            invented = InventedTeam(language, folder)
            for kind, request in ((kind, request) for kind, requests in kinds.items() for request in requests):
                verdict, transcript = play(invented, kind, request)
                totals = [(language, kind), (language, "all"), ("both", kind), ("both", "all")]
                asked.update(totals)
                right.update(() if verdict.mistake else totals)
                wrong_acts += verdict.is_wrong_act
                if verdict.mistake and show_mistakes:
                    mark = "WRONG ACT" if verdict.is_wrong_act else "MISTAKE"
                    print(f"{mark} ({language}, {kind}) {request['text']}\n{verdict.mistake}\n{transcript}\n")
    columns = [*labelled, "both"]
    print(f"{'':10}", *(f"{column:>9}" for column in columns))
    for kind in (*JUDGES, "all"):
        print(f"{kind:10}", *(f"{right[column, kind]}/{asked[column, kind]}".rjust(9) for column in columns))
    print(f"Right: {right['both', 'all'] / max(1, asked['both', 'all']):.1%}. Wrong acts: {wrong_acts}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--mistakes", action="store_true", help="print each failed request with the bot's replies")
    options = parser.parse_args()
    labelled = tomllib.loads(options.file.read_text(encoding="utf-8"))
    if any(language not in LANGUAGES or kinds.keys() - JUDGES.keys() for language, kinds in labelled.items()):
        parser.error(f"The file's tables have to be {' or '.join(LANGUAGES)}, with the keys {', '.join(JUDGES)}.")
    speed.apply()
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    score(labelled, show_mistakes=options.mistakes)


if __name__ == "__main__":
    main()
