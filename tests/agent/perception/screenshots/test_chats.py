from pathlib import Path

import pytest
from PIL import ImageDraw

import bot.cli.demo
from agent.language.script import in_script
from agent.perception.screenshots import read_screenshot
from domain.events import Modality
from domain.media import Hints
from tests.agent.perception.documents.todos import todos_in
from tests.support.screenshots.drawing import DEMO, THEMES, Type, draw_chat

CHAT = [
    ("Priya Nair", "Can someone send the revised budget to finance before the board meets on Friday?"),
    ("Tom Becker", "I'll do it by Thursday at 10:30"),
    ("Tom Becker", "Monday"),
    ("Ana", "Thank you"),
]


def said(passages):
    return [(passage.speaker_name, passage.text) for passage in passages]


@pytest.mark.parametrize("theme", THEMES)
def test_each_message_is_a_passage_under_the_name_shown(read, theme):
    passages = read(draw_chat(CHAT, theme, Type(18), title="Launch Team"))

    assert said(passages) == CHAT
    assert all(passage.confidence > 0.75 and not passage.by_uploader for passage in passages)


def test_a_phones_large_letters_leave_no_fragments(read):
    assert said(read(draw_chat(DEMO["en"], "day bubbles", Type(36)))) == DEMO["en"]


def test_small_text_in_coloured_bubbles_survives_jpeg(read):
    assert said(read(draw_chat(CHAT, type=Type(12, "dejavu")), format="JPEG", quality=60)) == CHAT


@pytest.mark.parametrize("theme", ["day bubbles", "night cards"])
def test_the_phones_owner_is_not_taken_for_the_last_speaker(read, theme):
    chat = [CHAT[0], (None, "Sure, I will send it tomorrow morning and then book the room")]
    assert said(read(draw_chat(chat, theme))) == chat


def test_in_a_chat_of_two_the_title_names_the_other(read):
    chat = [("", "I will send the budget tomorrow"), (None, "Thanks, and I will book the room")]
    passages = read(draw_chat(chat, "day cards", title="Priya Nair"), names=("Priya Nair",))

    assert said(passages) == [("Priya Nair", chat[0][1]), chat[1]]


def test_a_pale_time_right_after_the_words_is_dropped(read):
    picture, font = draw_chat([("Ana Ruiz", "Call me at 10:30")], "day bubbles", stamps=False), Type().font()
    pen = ImageDraw.Draw(picture)
    pen.rectangle((255, 40, 380, 105), "white")
    pen.text((98 + font.getlength("Call me at 10:30"), 87), "9:41 AM", "#8a939b", Type().font(0.8), anchor="ls")

    assert said(read(picture)) == [("Ana Ruiz", "Call me at 10:30")]


def test_a_name_that_is_nearly_a_members_is_doubtful(read):
    (passage,) = read(draw_chat([("Wei Chan", "I will book the room")]), names=("Wei Chen",))

    assert passage.speaker_name == "Wei Chen"
    assert passage.confidence < 0.75


def test_traditional_chinese_is_read_for_a_team_that_writes_otherwise(read):
    chat = [("陳偉", "我們下週開會討論這個問題，請大家先看一下報告的內容"), ("Ana Ruiz", "I will book the room")]
    assert said(read(draw_chat(chat, "day cards", Type(language="zh-Hant")), "zh-Hans")) == chat


@pytest.mark.parametrize(("script", "team"), [("zh-Hans", "zh-Hant"), ("zh-Hans", "en"), ("zh-Hant", "en")])
def test_a_picture_keeps_its_script_whatever_the_team_writes(read, script, team):
    chat = [(in_script("赵敏", script), in_script("我来负责更新价格页面，周三前上线", script))]
    assert said(read(draw_chat(chat, "day bubbles", Type(28, language=script)), team)) == chat


@pytest.mark.parametrize(
    ("theme", "size", "measure", "text"),
    [
        ("day bubbles", 34, 11, "我周五前把修改后的预算发给财务，然后再跟供应商确认一下合同"),
        ("day feed", 46, 13, "麻烦你明天下午把会议室订一下"),
        ("night feed", 16, 13, "我明天上午把第一季度的报告发到群里"),
        ("night cards", 30, 12, "我周四前把新版海报用邮件发送"),
    ],
    ids=["wide comma", "one character left", "end like a name", "end like a button"],
)
def test_a_wrapped_chinese_message_stays_in_one_piece(read, theme, size, measure, text):
    chat = [("陈伟", text), ("张建国", "好的，我明天看看")]
    assert said(read(draw_chat(chat, theme, Type(size, measure=measure)))) == chat


@pytest.mark.parametrize(("language", "owner"), [("en", "Wei Chen"), ("zh", "陈伟")])
def test_the_demos_promise_becomes_a_todo(language, owner):
    passages = read_screenshot(Path(bot.cli.demo.__file__).with_name(f"screenshot_{language}.png"), Hints())

    assert said(passages) == DEMO[language]
    assert min(passage.confidence for passage in passages) > 0.75
    assert [(who, due) for who, _, due in todos_in(passages, Modality.IMAGE)] == [(owner, "2026-03-12")]


def test_a_real_slack_archive_is_read_without_its_sidebar_and_times(outside_data):
    passages = read_screenshot(outside_data / "data/images/slack-viewer.png", Hints())
    everything = " ".join(passage.text for passage in passages)

    assert {passage.speaker_name for passage in passages} == {"hamza", "heroeshannibal"}
    assert [passage.speaker_name for passage in passages if "what now" in passage.text] == ["heroeshannibal"]
    assert "independently of each other" in everything
    assert "Channels" not in everything
    assert "2016" not in everything
