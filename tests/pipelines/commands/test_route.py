from inspect import signature

from domain.commands import Verb
from pipelines.commands.route import handler_of


def test_every_verb_has_a_handler_that_takes_the_context():
    parameters = {verb: list(signature(handler_of(verb)).parameters) for verb in Verb}
    assert parameters == {verb: ["context"] for verb in Verb}
