"""A Slack on loopback, driven as its users would drive it.

    with SlackServer() as slack:
        ana = slack.add_user("Ana Ruiz")
        launch = slack.add_chat("launch")
        ...  # start the bot with slack.env
        slack.wait_for(lambda: slack.connected)
        slack.mention(launch, ana, "digest")
        [digest] = slack.wait_for(lambda: slack.posts(launch))
        slack.press(digest, "Approve all", ana)
        assert not slack.violations

An account in a chat's place is that person's direct messages with the bot. The faults are in transport.py.
"""

import copy
import re
import time
from datetime import UTC, datetime, timedelta
from itertools import islice

from tests.support.slack.block_kit import read
from tests.support.slack.transport import Transport
from tests.support.slack.workspace import APP, APP_TOKEN, BOT_TOKEN, BOT_USER, MANIFEST, TEAM, Channel, bare, micros

SUBSCRIBED = MANIFEST["settings"]["event_subscriptions"]["bot_events"]


def ago(**span):
    """A time for `say(at=...)`."""
    return datetime.now(UTC) - timedelta(**span)


class SlackServer(Transport):
    bot = f"slack:{BOT_USER}"

    @property
    def env(self):
        return {
            "SLACK_BOT_TOKEN": BOT_TOKEN,
            "SLACK_APP_TOKEN": APP_TOKEN,
            "WEEKLOOP_SLACK_API_URL": f"{self.url}/api/",
        }

    @property
    def connected(self):
        return self.sockets.connected

    @property
    def envelopes(self):
        """All that were sent, oldest first, each with its `ack_seconds`."""
        return list(self.sockets.envelopes.values())

    def wait_for(self, predicate, timeout=20):
        """Return the predicate's first true value."""
        deadline = time.monotonic() + timeout
        while not (value := predicate()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"Not true within {timeout} s. Violations: {self.violations}")
            time.sleep(0.005)
        return value

    def settle(self):
        """Wait until the bot has acknowledged every event."""

        def waiting():
            events = [envelope for envelope in self.envelopes if envelope.type == "events_api"]
            acked = {envelope.payload["event_id"] for envelope in events if envelope.ack_seconds is not None}
            return {envelope.payload["event_id"] for envelope in events} - acked

        self.wait_for(lambda: not waiting())

    # People and chats

    def add_user(self, name, *, handle=None, timezone="Europe/Berlin", is_bot=False):
        user, handle = self.workspace.new_id("U"), handle or name.split()[0].lower()
        profile = {"real_name": name, "display_name": handle, "email": f"{handle}@example.com"}
        row = {"id": user, "name": handle, "real_name": name, "profile": profile, "tz": timezone, "is_bot": is_bot}
        self.workspace.users[user] = {**row, "deleted": False}
        return f"slack:{user}"

    def add_chat(self, name, members=None, *, private=False, invited=True):
        """By default everyone added so far is a member. Others join by speaking or pressing."""
        users = [user for user in self.workspace.users if user != BOT_USER] if members is None else map(bare, members)
        kind, everyone = "group" if private else "channel", [*users, *[BOT_USER] * invited]
        channel = Channel(self.workspace.new_id("C"), name, kind, everyone)
        self.workspace.channels[channel.id] = channel
        return f"slack:{channel.id}"

    def join(self, chat, account):
        channel = self.workspace.channel(chat)
        channel.members.append(bare(account))
        self._emit({"type": "member_joined_channel", "user": bare(account)}, channel)

    def leave(self, chat, account):
        """With `server.bot` as the account, the bot is removed."""
        channel = self.workspace.channel(chat)
        channel.members.remove(bare(account))
        self._emit({"type": "member_left_channel", "user": bare(account)}, channel)

    def deactivate(self, account):
        user = self.workspace.users[bare(account)]
        user["deleted"] = True
        for channel in self.workspace.channels.values():
            if channel.kind != "im" and user["id"] in channel.members:
                channel.members.remove(user["id"])
        self._emit({"type": "user_change", "user": user})

    def archive(self, chat):
        self.workspace.channel(chat).archived = True

    def add_file(self, name, content, mime, *, redirect=None, public=False, **fields):
        """A file to give to `say(files=[...])`."""
        file = self.workspace.new_id("F")
        self.workspace.files[file] = {"content": content, "mime": mime, "redirect": redirect, "public": public}
        url = f"{self.url}/files-pri/{file}"
        shown = {"id": file, "name": name, "mimetype": mime, "size": len(content), "url_private": url, **fields}
        return self.workspace.file_objects.setdefault(file, shown)

    def add_group(self, handle):
        """A user group, as its mention."""
        self.workspace.groups.append({"id": self.workspace.new_id("S"), "handle": handle})
        return f"<!subteam^{self.workspace.groups[-1]['id']}>"

    # Talking

    def at(self, account):
        """How to mention somebody inside a text."""
        return f"<@{bare(account)}>"

    def say(self, chat, account, text, reply_to=None, *, at=None, files=(), live=True, **fields):
        """`at` backdates the message. Unless `live`, only history has it. Other fields go into it as they are."""
        message = {"user": bare(account), "text": _typed(text), "thread_ts": reply_to, **fields}
        if files:
            message |= {"subtype": "file_share", "files": list(files)}
        with self.lock:
            channel = self._entered(chat, account)
            message = channel.add(message, at)
            if live:
                self.announce(channel, message)
        return message["ts"]

    def post_as_slack(self, chat, message, *, live=True):
        """Post a message that no member wrote, such as a mail or a workflow's."""
        with self.lock:
            channel = self.workspace.channel(chat)
            message = channel.add({"text": "", **message})
            if live:
                self.announce(channel, message)
        return message["ts"]

    def mention(self, chat, account, text, reply_to=None, **options):
        return self.say(chat, account, f"{self.at(self.bot)} {text}", reply_to, **options)

    def edit(self, chat, message, text):
        self.change(self.workspace.channel(chat), message, {"text": _typed(text)}, edited=True)

    def unfurl(self, chat, message):
        """Add a link preview, which Slack reports as a change."""
        preview = {"from_url": "https://example.com/", "title": "Example", "text": "I'll do it by Friday"}
        self.change(self.workspace.channel(chat), message, {"attachments": [preview]}, edited=False)

    def delete(self, chat, message):
        with self.lock:
            channel = self.workspace.channel(chat)
            if message in channel.threads():
                tombstone = {"subtype": "tombstone", "user": "USLACKBOT", "text": "This message was deleted."}
                self.change(channel, message, tombstone, edited=False)
            else:
                event = {
                    "subtype": "message_deleted",
                    "deleted_ts": message,
                    "hidden": True,
                    "ts": f"{time.time():.6f}",
                }
                self._emit({"type": "message", **event, "previous_message": channel.messages.pop(message)}, channel)

    def react(self, post, account, emoji="white_check_mark", *, remove=False):
        """`post` needs a `chat` and an `id`. History lists the reaction, even where no event tells of it."""
        with self.lock:
            channel = self._entered(post.chat, account)
            listed = {row["name"]: row["users"] for row in channel.messages[post.id].get("reactions", ())}
            listed[emoji] = [user for user in listed.get(emoji, ()) if user != bare(account)]
            listed[emoji] += [] if remove else [bare(account)]
            rows = [{"name": name, "users": users, "count": len(users)} for name, users in listed.items() if users]
            channel.messages[post.id]["reactions"] = rows
        if "reactions:read" in self.workspace.scopes:
            kind, item = f"reaction_{'removed' if remove else 'added'}", {"channel": channel.id, "ts": post.id}
            self._emit({"type": kind, "user": bare(account), "reaction": emoji, "item": {"type": "message", **item}})

    def shortcut(self, name, chat, message, account):
        """Pick a shortcut from a message's menu, and return what the picker was told."""
        (callback,) = (each["callback_id"] for each in MANIFEST["features"]["shortcuts"] if each["name"] == name)
        channel = self._entered(chat, account)
        payload = {"type": "message_action", "callback_id": callback, "message": channel.messages[message]}
        return self._interact({**payload, "channel": {"id": channel.id, "name": channel.name}}, account, 20)

    def open_home(self, account):
        self.workspace.homes.pop(bare(account), None)
        channel = self.workspace.channel(account)
        self._emit({"type": "app_home_opened", "user": bare(account), "tab": "home"}, channel)
        return self.wait_for(lambda: self.home(account))

    def home(self, account):
        """The App Home as it now stands, read like a post."""
        view = self.workspace.homes.get(bare(account))
        return view and read(account, view, self.workspace.name_of)

    def redeliver(self):
        """Send every event again, as Slack does when acks are lost."""
        for envelope in self.envelopes:
            if envelope.type == "events_api" and not envelope.attempt:
                self.sockets.send(envelope.type, envelope.payload, attempt=1)

    # What the bot said

    def posts(self, chat, last=None):
        """The bot's messages as they now stand, oldest first, thread replies included. Or only the `last` few."""
        with self.lock:
            newest_first = reversed(self.workspace.channel(chat).messages.values())
            own = list(islice((m for m in newest_first if m.get("user") == BOT_USER), last))
        return [read(chat, m, self.workspace.name_of) for m in sorted(own, key=lambda m: micros(m["ts"]))]

    def files_in(self, chat):
        """The name and content of each file that the bot has sent, oldest first."""
        shared = (file for post in self.posts(chat) for file in post.raw.get("files", ()))
        return [(file["name"], self.workspace.files[file["id"]]["content"]) for file in shared]

    def told(self, account):
        """The texts that only this person was shown."""
        own = [message for _, user, message in self.workspace.ephemerals if user == bare(account)]
        return [read("", message, self.workspace.name_of).text for message in own]

    def press(self, post, label, account, tag=None, *, data=None, wait=3.0):
        """Press a button of `post` as it was read, stale or not, and return what the presser was told, or "".

        `tag` picks the button under the words that hold it, such as "T-12". `data` forges what it carries.
        """
        pattern = rf"(?<!\w){re.escape(tag)}(?!\d)" if tag else ""
        controls = [c for c in post.controls if c[2]["text"]["text"] == label and re.search(pattern, c[0])]
        assert controls, f"No button {label!r} for {tag!r} among {post.buttons} in:\n{post.text}"
        _, block, button = controls[0]
        channel = self._entered(post.chat, account)
        action = {**button, "block_id": block.get("block_id", "auto"), "value": data or button.get("value")}
        payload = {
            "type": "block_actions",
            "container": {"type": "message", "message_ts": post.id, "channel_id": channel.id, "is_ephemeral": False},
            "channel": {"id": channel.id, "name": channel.name or "directmessage"},
            "message": post.raw,
            "actions": [action],
        }
        if post.raw.get("type") == "home":
            payload = {"type": "block_actions", "container": {"type": "view"}, "view": post.raw, "actions": [action]}
        return self._interact(payload, account, wait)

    def form(self, account):
        """The modal on somebody's screen, as each field's label with what it shows; None without one."""
        view = self.workspace.views.get(bare(account))
        return view and {block["label"]["text"]: _shown(block["element"]) for block in _inputs(view)}

    def submit(self, account, answers=None, *, wait=3.0):
        """Submit the modal with some fields changed, each named by its label. A choice is given by its label too."""
        answers = {**self.form(account), **(answers or {})}
        view, state = self.workspace.views.pop(bare(account)), {}
        for block in _inputs(view):
            answer = answers.pop(block["label"]["text"])
            assert answer or block.get("optional"), f"Slack would insist on {block['label']['text']}"
            state[block["block_id"]] = {block["element"]["action_id"]: _answered(block["element"], answer)}
        assert not answers, f"The form has no {list(answers)}"
        return self._interact({"type": "view_submission", "view": {**view, "state": {"values": state}}}, account, wait)

    # Events that Slack sends

    def announce(self, channel, message):
        event = {key: value for key, value in message.items() if key != "metadata"}
        self._emit(event, channel)
        if f"<@{BOT_USER}>" in message["text"] and channel.kind != "im":
            self._emit({**event, "type": "app_mention"}, channel)

    def change(self, channel, ts, fields, *, edited):
        with self.lock:
            before = channel.messages[ts]
            mark = {"edited": {"user": before["user"], "ts": f"{int(time.time())}.000000"}} if edited else {}
            channel.messages[ts] = after = {**before, **fields, **mark}
            event = {"type": "message", "subtype": "message_changed", "hidden": True, "ts": f"{time.time():.6f}"}
            self._emit({**event, "message": after, "previous_message": before}, channel)

    def _entered(self, chat, account):
        channel = self.workspace.channel(chat)
        if bare(account) not in channel.members:
            channel.members.append(bare(account))
        return channel

    def _emit(self, event, channel=None):
        name = event["type"]
        if name == "message":
            name += "." + channel.scope("history").partition(":")[0]
            if channel.scope("history") not in self.workspace.scopes:
                return
        if name not in SUBSCRIBED or self.workspace.tokens[BOT_TOKEN] or (channel and BOT_USER not in channel.members):
            return
        event = {**copy.deepcopy(event), "event_ts": f"{time.time():.6f}"}
        if channel:
            event |= {"channel": channel.id} | ({"channel_type": channel.kind} if event["type"] == "message" else {})
        payload = {"type": "event_callback", "team_id": TEAM, "api_app_id": APP, "event": event}
        payload["authorizations"] = [{"team_id": TEAM, "user_id": BOT_USER, "is_bot": True}]
        self.sockets.send("events_api", {**payload, "event_id": self.workspace.new_id("Ev")})

    def _interact(self, payload, account, wait):
        """Slack does not say when the bot is done, so wait for a notice or a modal, or briefly after a card changes."""
        user, trigger = bare(account), self.workspace.new_id("trigger.")
        self.workspace.triggers[trigger] = (user, time.monotonic())
        notices, calls = len(self.told(account)), len(self.calls)
        sender = {"user": {"id": user, "team_id": TEAM}, "team": {"id": TEAM}, "api_app_id": APP, "trigger_id": trigger}
        envelope = self.sockets.send("interactive", {**payload, **sender})
        assert envelope, "The bot is not connected"
        self.wait_for(lambda: envelope.ack_seconds is not None, self.sockets.ack_window)
        deadline = time.monotonic() + wait
        while time.monotonic() < deadline and len(self.told(account)) == notices and self.workspace.triggers[trigger]:
            if any(call.method == "chat.update" for call in self.calls[calls:]):
                deadline = min(deadline, time.monotonic() + 0.5)
            time.sleep(0.005)
        return "\n".join(self.told(account)[notices:])


def _typed(text):
    """Escape as Slack's composer does, but let mentions and links through."""
    pieces = re.split(r"(<(?:[@#!]|https?://)[^<>]+>)", text)
    pieces[::2] = [piece.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;") for piece in pieces[::2]]
    return "".join(pieces)


def _inputs(view):
    return [block for block in view["blocks"] if block["type"] == "input"]


def _shown(element):
    if option := element.get("initial_option"):
        return option["text"]["text"]
    return element.get("initial_value") or element.get("initial_date") or ""


def _answered(element, answer):
    if element["type"] == "static_select":
        options = {option["text"]["text"]: option for option in element["options"]}
        return {"type": element["type"], "selected_option": options[answer] if answer else None}
    return {"type": element["type"], "selected_date" if element["type"] == "datepicker" else "value": answer or None}
