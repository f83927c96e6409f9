import pytest

from tests.support.slack.posts import TOM, export, mail, mail_file, said

LEASE = ("Sign the new lease", "Ana Ruiz", 13, "open")
PROMISE = "I'll sign the new lease by Friday."
OLD = "I'll send the floor plan by Wednesday."


@pytest.mark.parametrize(
    "below",
    [
        "\n\nBest regards,\nAna\nPlease consider the environment, and delete this mail by Friday.",
        "\n-- \nAna Ruiz\nPlease book a call with me by Friday",
        f"\n\nOn Mon, Mar 2, 2026 at 9:00 AM Tom Becker <tom@example.com>\nwrote:\n\n> {OLD}",
        f"\n\nOn 2 March 2026, Tom wrote:\n{OLD}",
        f"\n\nFrom: Tom Becker <tom@example.com>\nSent: Monday, March 2\nTo: Ana\n\n{OLD}",
        f"\n\n-----Original Message-----\nFrom: Tom\n\n{OLD}",
        f"\n\n------------------ 原始邮件 ------------------\n发件人: Tom\n\n{OLD}",
    ],
)
def test_only_the_senders_new_words_are_read(digest, below):
    assert digest(mail(f"Hi all,\n\n{PROMISE}{below}", "Re: Please send the floor plan")) == [LEASE]


def test_answers_between_quoted_lines_wrapped_lines_and_a_postscript_are_read(digest):
    body = (
        f"On 2 March 2026, Tom wrote:\n> {OLD}\n\nThe viewing went well, so I'll sign the new lease by\nFriday.\n\n"
        "Thanks,\nAna\n\nP.S. Tom, please book the movers by March 20."
    )
    assert digest(mail(body, "Re: Office")) == [LEASE, ("Book the movers", "Tom Becker", 20, "open")]


@pytest.mark.parametrize(
    ("name", "address", "owners"),
    [
        ("", "ANA@example.com", ["Ana Ruiz"]),
        ("Ana Ruiz", "ana@home.example", ["Ana Ruiz"]),
        ("Ana", "ana@landlord.example", [None]),
        ("Ana Ruiz", "no-reply@example.com", []),
    ],
)
def test_the_sender_is_known_by_address_or_full_name(digest, name, address, owners):
    assert [owner for _, owner, *_ in digest(mail(PROMISE, name=name, address=address))] == owners


def test_a_forwarded_mail_is_its_authors(digest):
    body = (
        "Wei, can you book the movers by March 20?\n\n---------- Forwarded message ---------\n"
        f"From: Ana Ruiz <ana@example.com>\nDate: Mon, Mar 9, 2026\nSubject: Office\nTo: Tom\n\n{PROMISE}"
    )
    forward = mail(body, "Fwd: Office", "Tom Becker", "tom@example.com")
    assert digest(forward) == [("Book the movers", "Wei Chen", 20, "open"), LEASE]


def test_a_mail_that_a_person_shares_is_its_senders(digest):
    assert digest(said(TOM, "fyi", files=[mail_file(PROMISE)])) == [LEASE]


def test_in_chinese(digest):
    body = (
        "大家好：\n\n我周五前提交报价单。\n\n谢谢\n王芳\n\n在 2026年3月2日 10:00，李浩 写道：\n> 我周三前更新客户名单。"
    )
    assert digest(mail(body, "回复：报价", "王芳", "wf@example.cn")) == [("提交报价单", "王芳", 13, "open")]


def test_newsletters_and_automatic_replies_are_ignored(digest):
    offer = "Tom, please renew your plan by Friday.\n\n-- \nUnsubscribe: https://shop.example/u"
    away = mail("I'll reply to your mail by Friday.", "Automatic reply: Office", day=10)
    assert digest(mail(offer, name="The Shop", address="hello@shop.example"), away) == []


@pytest.mark.parametrize(
    "unread",
    [
        mail(None),
        mail("word " * 9000),
        mail("See the file.", attachments=[{"filename": "a.txt", "url": "https://a.example"}]),
    ],
)
def test_a_mail_without_text_or_too_long_and_its_files_count_as_unread(weekloop, tmp_path, unread):
    assert weekloop("digest", export(tmp_path, unread), "--yes", "--json").json["stats"]["unread"] == 1
