import json
import re
from pathlib import Path

from bot.platforms.slack import setup
from bot.platforms.slack.platform import SlackPlatform
from domain.people import Person
from domain.teams import Team
from tests.support.slack.specs import method_spec

MANIFEST = json.loads(setup.manifest())
SCOPES = set(MANIFEST["oauth_config"]["scopes"]["bot"])


def fixes(platform, team):
    return {check.subject: check.fix for check in setup.checks(platform, [team]) if check.fix}


def test_a_sound_set_up_needs_no_fix_and_only_slack_is_checked(platform, launch, ana):
    team = Team("launch", watch=(launch, "telegram:-1"), review=launch, approvers=(ana, "telegram:1"))
    assert [check.fix for check in setup.checks(platform, [team])] == [None] * 6


def test_each_fault_is_named_with_its_fix(slack, platform, launch, ana, ben):
    uninvited, hidden = slack.add_chat("sales", invited=False), slack.add_chat("board", private=True, invited=False)
    slack.archive(launch)
    slack.deactivate(ben)
    slack.workspace.scopes.remove("files:read")
    people = (Person((ana,), "Ana", group=hidden),)
    found = fixes(platform, Team("t", watch=(uninvited,), review=launch, approvers=(ben, "slack:U404"), people=people))
    expected = {
        "Slack scopes": "files:read",
        f"t: watched chat {uninvited}": "not in #sales",
        f"t: review chat {launch}": "archived",
        f"t: group {hidden}": "/invite",
        f"t: approver {ben}": "deactivated",
        "t: approver slack:U404": "no such",
    }
    assert found.keys() == expected.keys()
    assert all(words in found[subject] for subject, words in expected.items())


def test_an_app_without_the_scope_for_reactions_only_lacks_those(slack, platform, launch):
    slack.workspace.scopes.remove("reactions:read")
    [check] = [check for check in setup.checks(platform, [Team("t", watch=(launch,))]) if check.fix]
    assert (check.subject, check.essential) == ("Slack reactions", False)
    assert "reactions:read" in check.fix


def test_an_app_installed_with_fewer_scopes_is_told_what_it_misses_and_passes(slack, platform, launch):
    slack.workspace.scopes -= {"usergroups:read", "users:read.email"}
    told = [check for check in setup.checks(platform, [Team("t", watch=(launch,))]) if check.fix]
    assert [(check.subject, check.essential) for check in told] == [
        ("Slack user groups", False),
        ("Slack mail", False),
    ]


def test_swapped_or_missing_tokens_are_named(platform, launch):
    good, team = platform.settings, Team("t", watch=(launch,))
    swapped = good.model_copy(update={"slack_bot_token": good.slack_app_token, "slack_app_token": good.slack_bot_token})
    bot, app = fixes(SlackPlatform(swapped), team).values()
    assert ("SLACK_BOT_TOKEN" in bot, "SLACK_APP_TOKEN" in app) == (True, True)
    [missing] = fixes(SlackPlatform(good.model_copy(update={"slack_app_token": None})), team).values()
    assert "SLACK_APP_TOKEN is not set" in missing


def test_init_sees_the_bots_channels_and_the_people_still_there(slack, platform, launch, ana, ben):
    board = slack.add_chat("board", private=True)
    slack.add_chat("sales", invited=False)
    slack.deactivate(ben)
    slack.page_size = 1
    chats, people = setup.list_chats_and_people(platform)
    assert ([chat.id for chat in chats], [person.id for person in people]) == ([board, launch], [ana])


def test_the_manifest_grants_what_each_method_and_event_needs_and_no_more(outside_data):
    source = "".join(file.read_text(encoding="utf-8") for file in Path(setup.__file__).parent.glob("*.py"))
    methods = set(re.findall(r'"((?:apps|auth|chat|conversations|files|usergroups|users|views)\.[\w.]+)"', source)) - {
        "users.json"
    }
    events = {event["name"]: event for event in json.loads((outside_data / "specs/slack/events.json").read_bytes())}
    subscribed = [events[name] for name in MANIFEST["settings"]["event_subscriptions"]["bot_events"]]
    assert all("Events" in event["APIs"] for event in subscribed)

    needs = [(method_spec(outside_data, method).get("scope") or {}).get("bot", []) for method in methods]
    needs += [[scope.replace(".read", ":read") for scope in event["scopes"]] for event in subscribed]  # a typo there
    assert all(SCOPES & set(any_of) for any_of in needs if any_of)
    # Shortcuts and a user's address are neither methods nor events.
    assert SCOPES - {scope for any_of in needs for scope in any_of} == {"commands", "users:read.email"}
