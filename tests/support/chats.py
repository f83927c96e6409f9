"""Two weeks of an invented team's plain chat, as Slack exports."""

from datetime import UTC, datetime

from tests.support.exports import write

PEOPLE = {"Ana": "Ana Ruiz", "Priya": "Priya Nair", "Tom": "Tom Becker", "Wei": "Wei Chen"}

# Each message is (day of March 2026 and time in UTC, channel, speaker, text).
BUDGET = ("09 09:14", "launch", "Priya", "I'll send the budget to finance by Thursday.")
REDIRECT = ("10 14:00", "launch", "Tom", "I'll fix the signup redirect by March 18.")
SCREENSHOTS = ("11 10:20", "design", "Wei", "I'll update the pricing page screenshots.")
FIRST_WEEK = (BUDGET, REDIRECT, SCREENSHOTS)
SECOND_WEEK = (
    ("16 10:02", "launch", "Priya", "Sent the budget to finance this morning."),
    ("17 15:31", "launch", "Tom", "I'm moving the signup redirect to Friday."),
)


def ts(message):
    return f"{datetime.strptime(f'2026-03-{message[0]}', '%Y-%m-%d %H:%M').replace(tzinfo=UTC).timestamp():.6f}"


def export(folder, *messages, **fields):
    """`fields` are added to every message."""
    channels = {}
    for message in messages:
        _, channel, speaker, text = message
        row = {"type": "message", "user": f"U{speaker.upper()}", "ts": ts(message), "text": text, **fields}
        channels.setdefault(channel, []).append(row)
    users = [{"id": f"U{short.upper()}", "name": short.lower(), "real_name": name} for short, name in PEOPLE.items()]
    write(folder / "users.json", users)
    write(folder / "channels.json", [{"id": f"C{name.upper()}", "name": name} for name in channels])
    for name, rows in channels.items():
        write(folder / name / "2026-03-09.json", rows)
    return folder
