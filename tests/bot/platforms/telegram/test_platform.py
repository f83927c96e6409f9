import logging
import traceback
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from bot.platforms.telegram.platform import TelegramPlatform
from config.catalogue import Catalogue
from config.settings import Settings
from domain.errors import (
    ChatMovedError,
    InputError,
    RefusedError,
    ThrottledError,
    UnconfirmedError,
    UnreachableError,
    UnreadableError,
)
from domain.events import Attachment, Chat, Modality
from domain.platforms import Address
from tests.support.telegram.cards import card

HELLO = card("hello")


@pytest.fixture(autouse=True)
def backlog_is_stored(platform):
    platform.backlog.received_here().set()


def voice(server, content):
    return Attachment("file", Modality.VOICE, source=server.upload("voice", content)["voice"]["file_id"])


def test_a_missing_token_is_named():
    with pytest.raises(InputError, match="TELEGRAM_BOT_TOKEN"):
        TelegramPlatform(Settings())


def test_nothing_is_called_until_it_is_needed(server, platform):
    assert server.calls("getMe") == []


def test_posts_from_many_threads_each_arrive_once(server, platform, chat):
    with ThreadPoolExecutor(8) as pool:
        ids = list(pool.map(lambda n: platform.post(Address(chat), card(str(n)), "key"), range(24)))
    assert {post.id: post.text for post in server.posts(chat)} == {id: str(n) for n, id in enumerate(ids)}


@pytest.mark.parametrize("fault", [lambda s: s.drop_reply(), lambda s: s.fail("sendMessage", 502, accepted=True)])
def test_a_post_whose_answer_is_lost_is_unconfirmed_and_not_resent(server, platform, chat, show, fault):
    fault(server)
    with pytest.raises(UnconfirmedError):
        show(HELLO)
    with pytest.raises(UnconfirmedError):
        platform.find(Address(chat), "key", datetime.now(UTC))
    assert len(server.posts(chat)) == 1


def test_closing_during_a_post_leaves_it_unconfirmed(server, platform, show):
    fault = server.hang(accepted=True)
    with ThreadPoolExecutor() as pool:
        posting = pool.submit(show, HELLO)
        server.wait_for(lambda: fault.hits)
        platform.close()
    assert isinstance(posting.exception(), UnconfirmedError)


def test_a_post_that_never_left_may_be_tried_again(server, show):
    with server.outage(), pytest.raises(UnreachableError):
        show(HELLO)
    assert show(HELLO).id == "1"


def test_throttling_says_how_long(server, show):
    server.throttle(17)
    with pytest.raises(ThrottledError) as caught:
        show(HELLO)
    assert caught.value.seconds == 17


@pytest.mark.parametrize(("status", "fix"), [("kicked", "Add the bot"), ("restricted", "Allow the bot to send")])
def test_a_refusal_names_its_fix(server, chat, show, status, fix):
    server.set_bot(chat, status)
    with pytest.raises(RefusedError, match=fix):
        show(HELLO)


def test_a_direct_message_needs_the_person_to_start(server, platform, ana):
    with pytest.raises(RefusedError, match="press Start"):
        platform.post(Address(ana), HELLO, "key")
    server.say(ana, ana, "/start")
    assert platform.post(Address(ana), HELLO, "key") == server.posts(ana)[0].id


def test_the_token_reaches_no_log_and_no_error(server, request, chat, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    token = server.env["TELEGRAM_BOT_TOKEN"]
    platform = request.getfixturevalue("platform")
    platform.download(voice(server, b"OggS"), tmp_path / "voice", 100)
    server.fail("sendMessage", 500, f"No route to /bot{token}/sendMessage")
    with pytest.raises(UnconfirmedError) as echoed:
        platform.post(Address(chat), HELLO, "key")
    server.revoke_token()
    with pytest.raises(RefusedError, match="TELEGRAM_BOT_TOKEN") as revoked:
        platform.post(Address(chat), HELLO, "key")
    shown = caplog.text + "".join(traceback.format_exception(echoed.value) + traceback.format_exception(revoked.value))
    assert "/bot<token>/sendMessage" in caplog.text
    assert token.partition(":")[2] not in shown


def test_a_migrated_group_gives_its_new_name(server, platform):
    old = server.add_chat("Small", kind="group")
    new = server.migrate(old)
    with pytest.raises(ChatMovedError) as caught:
        platform.post(Address(old), HELLO, "key")
    assert caught.value.new_chat == new


def test_a_deleted_topic_or_message_falls_back_to_the_chat(server, chat, ana, show):
    topic = server.add_topic(chat, ana, "Budget")
    question = server.say(chat, ana, "well?", topic=topic)
    first = show(HELLO, reply_to=question, topic=topic)
    server.delete(chat, question)
    second = show(HELLO, reply_to=question, topic=topic)
    server.delete_topic(chat, topic)
    third = show(HELLO, reply_to=question, topic=topic)
    assert [(post.reply_to, post.topic) for post in (first, second, third)] == [
        (question, topic),
        (None, topic),
        (None, None),
    ]


def test_an_edit_replaces_text_and_buttons_and_may_be_repeated(server, platform, chat, show):
    post = show(card("waiting", buttons=["Approve all"]))
    server.drop_reply("editMessageText")
    with pytest.raises(UnreachableError):
        platform.edit(Address(chat), post.id, card("approved"))
    platform.edit(Address(chat), post.id, card("approved"))
    assert [(post.text, post.buttons) for post in server.posts(chat)] == [("approved", [])]


def test_editing_a_deleted_message_is_refused(server, platform, chat, show):
    server.delete(chat, show(HELLO).id)
    with pytest.raises(RefusedError, match="not found"):
        platform.edit(Address(chat), "1", HELLO)


def test_a_file_is_downloaded(server, platform, tmp_path):
    platform.download(voice(server, b"OggS" * 1000), tmp_path / "voice", 4000)
    assert (tmp_path / "voice").read_bytes() == b"OggS" * 1000


@pytest.mark.parametrize(("size", "limit"), [(4001, 4000), (25_000_000, 50_000_000)])
def test_a_file_past_our_limit_or_telegrams_is_unreadable(server, platform, tmp_path, size, limit):
    with pytest.raises(UnreadableError):
        platform.download(voice(server, bytes(size)), tmp_path / "voice", limit)
    assert not (tmp_path / "voice").exists()


def test_a_file_that_is_gone_is_unreadable_but_one_out_of_reach_is_not(server, platform, tmp_path):
    gone = Attachment("file", Modality.VOICE, source="expired")
    with pytest.raises(UnreadableError):
        platform.download(gone, tmp_path / "voice", 100)
    with server.outage(), pytest.raises(UnreachableError):
        platform.download(gone, tmp_path / "voice", 100)


def test_a_pull_learns_the_chats_name(platform, inbox, chat):
    platform.pull(inbox, chat)
    assert (inbox.met, inbox.troubles) == ([(Chat(chat, "Launch", private=True), [])], {chat: None})


@pytest.mark.parametrize(
    ("spoil", "fix"),
    [
        (lambda server, chat: setattr(server.world, "privacy", True), "Make @weekloop_bot an admin"),
        (lambda server, chat: server.set_bot(chat, "kicked"), "Add @weekloop_bot"),
        (lambda server, chat: server.revoke_token(), "TELEGRAM_BOT_TOKEN"),
    ],
)
def test_a_pull_names_the_chat_and_the_fix_until_it_is_made(server, platform, inbox, chat, spoil, fix):
    spoil(server, chat)
    platform.pull(inbox, chat)
    caveat = inbox.troubles[chat]
    said = Catalogue("en")(f"caveat_{caveat.code}", chat=caveat.chat, value=caveat.value)
    assert chat in said
    assert fix in said
    server.restore_token()
    server.set_bot(chat, "administrator")
    platform.pull(inbox, chat)
    assert inbox.troubles[chat] is None


def test_a_server_without_the_look_ups_is_no_trouble(server, platform, inbox, chat):
    server.fail("getChat", 404, "Not Found")
    server.fail("getChatMember", 404, "Not Found")
    platform.pull(inbox, chat)
    assert inbox.troubles == {chat: None}


def test_a_pull_follows_a_migration(server, platform, inbox):
    old = server.add_chat("Small", kind="group")
    new = server.migrate(old)
    platform.pull(inbox, old)
    assert inbox.moves == [(old, new)]
    assert [chat.id for chat, _ in inbox.met] == [new]
