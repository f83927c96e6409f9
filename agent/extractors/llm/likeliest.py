"""Which talk is most worth a model's tokens, when they do not reach for the whole week."""

from collections.abc import Sequence

from agent.perception.classifier import Classifier
from agent.perception.conversations import group_into_conversations
from domain.events import Event
from domain.extraction import Week

LONGEST_RUN = 40  # messages; a busy chat never falls silent, and would be all or nothing
ROW_CHARACTERS = 25  # the number, time and name before a message


def likeliest_first(week: Week) -> list[Sequence[Event]]:
    """The week's conversations, by the work they seem to hold for their length."""
    classifier = Classifier(week.team, week.roster)
    runs = [
        conversation.events[start : start + LONGEST_RUN]
        for conversation in group_into_conversations(week.events)
        for start in range(0, len(conversation.events), LONGEST_RUN)
    ]

    def promise(run: Sequence[Event]) -> float:
        return sum(map(classifier.salience, run)) / sum(len(event.text) + ROW_CHARACTERS for event in run)

    return sorted(runs, key=promise, reverse=True)
