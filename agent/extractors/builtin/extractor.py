"""The extractor that needs no model and no network."""

from itertools import chain, pairwise

from agent.extractors.builtin.planner import Planner, Trace
from agent.language.scorer import Scorers, trained
from agent.perception.classifier import Classifier
from domain.extraction import Extraction, Week


class BuiltinExtractor:
    def extract(self, week: Week) -> Extraction:
        return follow(week, trained()).extraction()


def follow(week: Week, scorers: Scorers, trace: Trace | None = None) -> Planner:
    classifier = Classifier(week.team, week.roster)
    planner = Planner(week, scorers, trace)
    for event in week.earlier:
        planner.recall(classifier.frame(event))
    for frame, following in pairwise(chain(map(classifier.frame, week.events), [None])):
        if frame:
            planner.read(frame, following)
    return planner
