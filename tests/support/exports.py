"""Small exports of an invented team, written as the platforms write them."""

import json
import zipfile

from bot.platforms.opening_exports import open_export
from domain.events import Event

NOON = 1773057600  # 2026-03-09 12:00 UTC

USERS = [
    {"id": "U1", "name": "priya", "tz": "Asia/Kolkata", "profile": {"real_name": "Priya Nair", "display_name": "Pri"}},
    {"id": "U2", "name": "wei", "real_name": "王伟", "deleted": True},
    {"id": "U9", "name": "deploy", "is_bot": True},
]


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(value if isinstance(value, bytes) else json.dumps(value).encode())
    return path


def slack_message(text="I'll send it", second=0, **fields):
    return {"type": "message", "user": "U1", "ts": f"{NOON + second}.000100", "text": text, **fields}


def slack_export(folder, *messages, channel="general"):
    write(folder / "users.json", USERS)
    write(folder / "channels.json", [{"id": "C1", "name": channel}])
    write(folder / channel / "2026-03-09.json", list(messages))
    return folder


def telegram_message(number, text="I'll send it", sender=(1, "Priya Nair"), **fields):
    row = {"id": number, "type": "message", "date": "2026-03-09T13:00:00", "date_unixtime": str(NOON + number)}
    return {**row, "from": sender[1], "from_id": f"user{sender[0]}", "text": text, **fields}


def telegram_chat(*messages, **header):
    return {"name": "Launch", "type": "private_supergroup", "id": 1500000001, **header, "messages": list(messages)}


def telegram_export(folder, *messages, **header):
    return write(folder / "result.json", telegram_chat(*messages, **header)).parent


def zipped(folder, prefix=""):
    path = folder.with_suffix(".zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            if file.is_file():
                entry = zipfile.ZipInfo(prefix + file.relative_to(folder).as_posix())
                archive.writestr(entry, file.read_bytes(), zipfile.ZIP_DEFLATED)
    return path


def read(path, kind=object, **options):
    return [record for record in open_export(path, **options).records() if isinstance(record, kind)]


def events(path, **options):
    return read(path, Event, **options)


def telegram_checklist(number, title, *tasks, sender=(1, "Priya Nair"), shared=True, **fields):
    answers = [{"text": text, "id": position} for position, text in enumerate(tasks, 1)]
    checklist = {"title": title, "others_can_append": shared, "others_can_complete": shared, "answers": answers}
    return telegram_message(number, "", sender, todo_list=checklist, **fields)


def telegram_service(number, actor, action, **fields):
    row = {"id": number, "type": "service", "date_unixtime": str(NOON + number), "text": ""}
    return {**row, "actor": actor[1], "actor_id": f"user{actor[0]}", "action": action, **fields}
