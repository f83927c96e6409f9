import pytest

from agent.perception.commands import read_command
from config.catalogue import Catalogue
from domain.commands import Verb
from domain.events import Chat, Event
from domain.people import Roster
from domain.requests import Request
from tests.support.sample_team import ANA, LAUNCH, MONDAY, PEOPLE, TEAM


def verb_of(text):
    request = Request(Chat(LAUNCH, "launch"), Event(LAUNCH, "1", ANA, MONDAY, f"/{text}"), ANA, text)
    command = read_command(request, TEAM, Roster(PEOPLE))
    return command and command.verb


def test_every_command_of_the_menu_is_understood():
    for line in Catalogue("en")("command_menu").splitlines():
        name = line.split()[0]
        assert verb_of(name) == ("list" if name.endswith("todos") else name)


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("周一再提醒我", Verb.SNOOZE),
        ("稍後提醒", Verb.SNOOZE),
        ("snooze T-1 until Friday", Verb.DUE),
        ("stop reminding me", Verb.MUTE),
        ("不再提醒", Verb.MUTE),
        ("resume reminders", Verb.UNMUTE),
        ("暫停到1月6日", Verb.PAUSE),
        ("恢復週報", Verb.RESUME),
        ("關聯帳號", Verb.LINK),
        ("取消關聯", Verb.UNLINK),
        ("remind me to call the bank", Verb.ADD),
        ("link to the budget", None),
        ("pause the campaign until Friday", None),
        ("should we pause until Friday?", None),
    ],
)
def test_snoozing_muting_pausing_and_linking_are_told_from_similar_requests(text, verb):
    assert verb_of(text) == verb
