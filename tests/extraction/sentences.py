"""The classifier on Parakweet's e-mail sentences: `python -m tests.extraction.sentences FILE.tsv`."""

import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from agent.perception.classifier import Classifier
from domain.events import Event
from domain.people import Roster
from domain.teams import Team


def asks_or_promises(frame):
    """Whether the message asks for, proposes or promises anything at all, even if that is too slight for a todo."""
    return any("unreal" not in mention.marks for mention in frame.mentions) or frame.has("favour", "request.order")


def scores_on(path):
    classifier, outcomes = Classifier(Team("e-mail"), Roster()), Counter()
    for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
        label, _, sentence = line.partition("\t")
        frame = classifier.frame(Event("mail:inbox", "1", None, datetime(2001, 1, 8, tzinfo=UTC), sentence))
        outcomes[label == "Yes", asks_or_promises(frame)] += 1
    hits, missed, wrong = outcomes[True, True], outcomes[True, False], outcomes[False, True]
    return {
        "precision": hits / (hits + wrong),
        "recall": hits / (hits + missed),
        "F1": 2 * hits / (2 * hits + missed + wrong),
    }


if __name__ == "__main__":
    print(*(f"{name} {value:.2f}" for name, value in scores_on(Path(sys.argv[1])).items()))
