from agent.perception.classifier import Classifier
from tests.agent.extractors.builtin.chat import ROSTER, TEAM, events


def test_work_is_more_salient_than_small_talk():
    work, talk = events("ana: Bo, can you send the invoice by Friday?", "ana: lovely weather today")
    classifier = Classifier(TEAM, ROSTER)
    assert classifier.salience(work) > 0.5 > classifier.salience(talk)
