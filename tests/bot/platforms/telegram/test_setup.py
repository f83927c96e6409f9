from bot.platforms.telegram.setup import checks, list_chats_and_people
from domain.people import Person
from domain.teams import Team


def fixes(platform, **team):
    return {check.subject: check.fix for check in checks(platform, [Team("launch", **team)]) if check.fix}


def test_a_good_set_up_passes_every_check(server, platform, chat):
    server.set_bot(chat, "administrator")
    found = list(checks(platform, [Team("launch", watch=(chat, "slack:C1"), review=chat)]))
    assert [(check.subject, check.fix) for check in found] == [
        ("Telegram token (@weekloop_bot)", None),
        ("Telegram webhook", None),
        (f"Chat Launch ({chat})", None),
    ]


def test_a_watched_chat_in_which_the_bot_is_no_admin_only_lacks_reactions(server, platform, chat):
    team = Team("launch", watch=(chat,), review=server.add_chat("Review"))
    [check] = [check for check in checks(platform, [team]) if check.fix]
    assert (check.subject, check.essential) == (f"Chat Launch ({chat}): reactions", False)
    assert "admin" in check.fix


def test_a_bad_token_or_network_is_the_only_finding(server, platform, chat):
    with server.outage():
        assert "Check the network" in fixes(platform, watch=(chat,))["Telegram token"]
    server.revoke_token()
    (fix,) = fixes(platform, watch=(chat,)).values()
    assert "@BotFather" in fix


def test_privacy_mode_matters_only_where_the_bot_watches_and_is_no_admin(server, platform, chat):
    server.world.privacy = True
    admin, review = server.add_chat("Admin", bot="administrator"), server.add_chat("Review")
    ((subject, fix),) = fixes(platform, watch=(chat, admin), review=review).items()
    assert "Launch" in subject
    assert "/setprivacy" in fix


def test_each_chat_and_the_webhook_get_their_own_fix(server, platform):
    server.world.webhook = "https://other.example/hook"
    old, muted = server.add_chat("Small", kind="group"), server.add_chat("Muted", bot="restricted")
    new = server.migrate(old)
    found = fixes(platform, watch=(old,), review=muted, people=(Person(("telegram:1",), "Bo", group="telegram:-5"),))
    assert "deleteWebhook" in found["Telegram webhook"]
    assert new in found[f"Chat {old}"]
    assert "Allow the bot to send" in found[f"Chat Muted ({muted})"]
    assert "Add @weekloop_bot" in found["Chat telegram:-5"]


def test_chats_and_people_are_listed_without_confirming_anything(server, platform, chat, ana):
    old, gone = server.add_chat("Small", kind="group"), server.add_chat("Gone")
    for place in (chat, old, gone, ana):
        server.say(place, ana, "hello")
    new = server.migrate(old)
    server.set_bot(gone, "kicked")
    waiting = server.unconfirmed
    chats, people = list_chats_and_people(platform)
    assert ([chat.id for chat in chats], [person.name for person in people]) == ([chat, new], ["Ana Ruiz"])
    assert server.unconfirmed == waiting
