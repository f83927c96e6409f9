"""Slack's richer messages, in the shapes that its exports and events have. All people and words are invented."""

from datetime import UTC, datetime

from tests.support.exports import write

PEOPLE = {
    "UANA0001": "Ana Ruiz",
    "UTOM0001": "Tom Becker",
    "UWEI0001": "Wei Chen",
    "UFANG001": "王芳",
    "UHAO0001": "李浩",
}
ANA, TOM, WEI, FANG, HAO = PEOPLE


def ts(day, hour=10):
    """An hour of a day in March 2026, whose 2nd, 9th and 16th are Mondays."""
    return f"{datetime(2026, 3, day, hour, tzinfo=UTC).timestamp():.6f}"


def said(user, text, day=9, hour=10, **fields):
    return {"type": "message", "user": user, "text": text, "ts": ts(day, hour), **fields}


def export(folder, *messages, **other_channels):
    users = [
        {"id": user, "real_name": name, "profile": {"email": f"{user[1:4].lower()}@example.com"}}
        for user, name in PEOPLE.items()
    ]
    channels = {"launch": messages, **other_channels}
    write(folder / "users.json", [*users, {"id": "UBOT0001", "name": "deploy", "is_bot": True}])
    write(folder / "channels.json", [{"id": f"C{name.upper()}", "name": name} for name in channels])
    for name, rows in channels.items():
        write(folder / name / "2026-03-09.json", list(rows))
    return folder


def section(*elements):
    """Each element is some text, or one of PEOPLE."""
    inline = [{"type": "user", "user_id": e} if e in PEOPLE else {"type": "text", "text": e} for e in elements]
    return {"type": "rich_text_section", "elements": inline}


def table(*rows):
    """The fields of a message with pasted cells."""

    def cell(value):
        if isinstance(value, int):
            return {"type": "raw_number", "value": value}
        if value in PEOPLE:
            return {"type": "rich_text", "elements": [section(value)]}
        return value and {"type": "raw_text", "text": value}

    return {"attachments": [{"id": 1, "blocks": [{"type": "table", "rows": [list(map(cell, row)) for row in rows]}]}]}


def share(message, text="", day=16, *, by=ANA, channel="CLAUNCH", hour=10):
    link = f"https://example.slack.com/archives/{channel}/p{message['ts'].replace('.', '')}"
    preview = {"from_url": link, "ts": message["ts"], "channel_id": channel, "author_id": message["user"]}
    attachment = {**preview, "is_msg_unfurl": True, "text": message["text"], "files": message.get("files", [])}
    return said(by, f"{text} <{link}>".strip(), day, hour, attachments=[attachment])


def form(text, day=9, **fields):
    bot = {"subtype": "bot_message", "bot_id": "B1", "workflow_id": "Wf1"}
    return {"type": "message", "text": text, "ts": ts(day), **bot, **fields}


def mail_file(body, subject="This week", name="Ana Ruiz", address="ana@example.com", **fields):
    kind = {"id": "F1", "mode": "email", "filetype": "email", "mimetype": "text/html", "name": subject}
    return {**kind, "subject": subject, "from": [{"name": name, "address": address}], "plain_text": body, **fields}


def mail(*arguments, day=9, **fields):
    return said("USLACKBOT", "", day, bot_id="B2", files=[mail_file(*arguments, **fields)])


def canvas_list(*items, ticked=()):
    rows = (
        f"<li class='{'checked' * (item in ticked)}'><span>{item}</span><br/></li>"
        if isinstance(item, str)
        else canvas_list(*item).removeprefix("<div data-section-style='7'>").removesuffix("</div>")
        for item in items
    )
    return f"<div data-section-style='7'><ul>{''.join(rows)}</ul></div>"


def canvas_mention(account):
    return f"<control data-remapped='true'><a>@{account.removeprefix('slack:')}</a></control>"


def canvas(*sections):
    return f"<div class='quip-canvas-content'>{''.join(sections)}</div>".encode()
