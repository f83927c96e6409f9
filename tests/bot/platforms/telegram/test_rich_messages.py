"""Rich messages, as the Bot API sends them and as Telegram Desktop exports them. The names are invented."""

import pytest

from bot.platforms.fields import MalformedError
from bot.platforms.telegram.api import TelegramIdentity
from bot.platforms.telegram.messages import parse_incoming
from domain.events import Mention, Modality
from tests.support.exports import NOON, events, telegram_export, telegram_message, telegram_service

TOM = {"id": 2, "is_bot": False, "first_name": "Tom", "last_name": "Becker"}
JOINED = [telegram_service(n, (n, name), "join_group_by_link") for n, name in ((2, "Tom Becker"), (3, "Ana Ruiz"))]


def plain(text):
    return {"type": "plain", "text": text} if isinstance(text, str) else text


def styled(kind, text, **more):
    return {"type": kind, "text": plain(text), **more}


def concat(*texts):
    return {"type": "concat", "text": [plain(text) for text in texts]}


def item(content, state="none"):
    kind = "blocks" if isinstance(content, list) else "text"
    return {"task_state": state, "content": kind, kind: plain(content)}


def listing(*items, kind="bullet"):
    return {"type": "list", "kind": kind, "items": [item(one) if isinstance(one, str) else one for one in items]}


def table(*rows):
    return {"type": "table", "rows": [{"cells": [{"text": plain(cell)} for cell in row]} for row in rows]}


def export_of(folder, *blocks):
    row = telegram_message(10, rich_message={"rtl": False, "part": False, "blocks": list(blocks)})
    del row["text"]
    return telegram_export(folder, *JOINED, row)


def live(*blocks):
    message = {"message_id": 10, "date": NOON, "chat": {"id": -1}, "from": TOM, "rich_message": {"blocks": [*blocks]}}
    return parse_incoming(message, TelegramIdentity(7, "weekloop_bot", in_privacy_mode=False)).event


def test_both_formats_give_the_same_words(tmp_path):
    link = "https://example.org/plan"
    [exported] = events(
        export_of(
            tmp_path,
            {"type": "cover", "block": styled("heading", "Plan", level=1)},
            styled("paragraph", concat(styled("bold", styled("mention_name", "Tommy", user_id="2")), " has ")),
            styled("paragraph", concat(styled("text_link", "this", href=link), styled("strikethrough", "that"))),
            {"type": "divider"},
            listing(item([styled("paragraph", "Stall"), listing("cups")]), "Van", kind="ordered"),
            {"type": "details", "title": plain("More"), "blocks": [table(["Size", "Price"], ["A4", "2"])]},
            styled("quote", "as agreed", content="text", caption={"type": "empty"}),
            styled("code", "make all", language=""),
            {"type": "math", "formula": "x^2"},
        )
    )
    paragraphs = {text: {"type": "paragraph", "text": text} for text in ("Stall", "cups", "Van", "as agreed")}
    nested = {"type": "list", "items": [{"label": "•", "blocks": [paragraphs["cups"]]}]}
    items = [{"value": 1, "blocks": [paragraphs["Stall"], nested]}, {"value": 2, "blocks": [paragraphs["Van"]]}]
    cells = [[{"text": cell} for cell in row] for row in (["Size", "Price"], ["A4", "2"])]
    heard = live(
        {"type": "heading", "text": "Plan", "size": 1},
        {"type": "paragraph", "text": [{"type": "text_mention", "text": "Tommy", "user": TOM}, " has "]},
        {"type": "paragraph", "text": [{"type": "url", "text": "this", "url": link}, styled("strikethrough", "that")]},
        {"type": "list", "items": items},
        {"type": "details", "summary": "More", "blocks": [{"type": "table", "cells": cells}]},
        {"type": "blockquote", "blocks": [paragraphs["as agreed"]]},
        {"type": "pre", "text": "make all"},
        {"type": "mathematical_expression", "expression": "x^2"},
    )
    text = "Plan\n@Tom Becker has \nthis~that~\n1. Stall\n    - cups\n2. Van\nMore\nSize | Price\nA4 | 2\n"
    expected = (text + "> as agreed\n```\nmake all\n```\nx^2", (Mention("@Tom Becker", "telegram:2"),), (link,))
    assert [(event.text, event.mentions, event.links) for event in (exported, heard)] == [expected] * 2


def test_pictures_and_recordings_inside_are_attachments(tmp_path):
    photos = [{"type": "photo", "photo": "photos/1.jpg"}, {"type": "photo", "photo_skip_reason": "file_size"}]
    collage = {"type": "collage", "items": photos, "caption": {"text": plain("The board"), "credit": {"type": "empty"}}}
    [exported] = events(export_of(tmp_path, collage))
    assert exported.text == "The board"
    assert [(file.id, file.source) for file in exported.attachments] == [("photo1", "photos/1.jpg"), ("photo2", None)]

    photo = {"type": "photo", "photo": [{"file_id": "small", "width": 90}, {"file_id": "large", "width": 900}]}
    heard = live({"type": "slideshow", "blocks": [photo]}, {"type": "voice_note", "voice_note": {"file_id": "note"}})
    assert [(f.modality, f.source) for f in heard.attachments] == [(Modality.IMAGE, "large"), (Modality.VOICE, "note")]


def test_a_message_nested_past_the_limit_is_malformed():
    text = plain("deep")
    for _ in range(70):
        text = styled("bold", text)
    with pytest.raises(MalformedError, match="nested"):
        live(styled("paragraph", text))


FLYERS, VAN = ("Print the flyers", "Tom Becker", "2026-03-12"), ("Book the van", "Ana Ruiz", "2026-03-13")
ASSIGNED = ("Tom: print the flyers by Thursday", "Ana: book the van by Friday")
UNDER_TOM = listing(item("Print the flyers by Thursday", "unchecked"), item("Buy cups", "checked"))
UNDER_ANA = listing(item("Book the van by Friday", "unchecked"))


@pytest.mark.parametrize(
    "blocks",
    [
        [listing(*ASSIGNED)],
        [styled("heading", "Next steps"), listing(*ASSIGNED, kind="ordered")],
        [listing(*(item(text, "unchecked") for text in ASSIGNED), item("Tom: pay the fee", "checked"))],
        [styled("heading", "Tom"), UNDER_TOM, styled("heading", "Ana"), UNDER_ANA],
        [listing(item([styled("paragraph", "Tom:"), UNDER_TOM]), item([styled("paragraph", "Ana:"), UNDER_ANA]))],
        [
            table(
                ["Task", "Owner", "Due", "Status"],
                ["Print the flyers", styled("mention_name", "T.", user_id="2"), "Thursday", ""],
                ["Pay the fee", "Tom", "Friday", "Done"],
                [styled("strikethrough", "Hire a tent"), "Tom", "Friday", ""],
                ["Book the van", "Ana", "13 March", "In progress"],
            )
        ],
        [styled("quote", "I'll hire a tent by Friday"), listing(*ASSIGNED)],
    ],
    ids=["bullets", "numbers", "checkboxes", "names as headings", "names as items", "table", "quotation"],
)
def test_the_same_two_tasks_are_found_however_they_are_laid_out(weekloop, tmp_path, blocks):
    found = weekloop("digest", export_of(tmp_path, *blocks), "--timezone", "UTC", "--yes", "--json")
    assert found.todos("title", "owner", "due") == [FLYERS, VAN]


def test_a_promise_above_a_list_is_not_taken_for_its_heading(weekloop, tmp_path):
    export = export_of(tmp_path, styled("paragraph", "I'll approve the cover design by Thursday."), listing(*ASSIGNED))
    found = weekloop("digest", export, "--timezone", "UTC", "--yes", "--json")
    assert found.todos("title", "owner", "due") == [
        ("Approve the cover design", "Priya Nair", "2026-03-12"),
        FLYERS,
        VAN,
    ]
