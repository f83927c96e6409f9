"""A Telegram on the loopback interface, driven the way its users would.

with TelegramServer() as server:            # start weekloop with server.env
    ana, chat = server.add_user("Ana Ruiz"), server.add_chat("Launch")
    server.mention(chat, ana, "digest")
    digest = server.wait_for(lambda: server.posts(chat))[-1]
    told = server.press(digest, "Approve all", ana)
    assert not server.violations
"""

import itertools
import threading
import time
from contextlib import contextmanager

from tests.support.telegram.entities import entity, with_found
from tests.support.telegram.methods import ApiError, membership, too_many_requests
from tests.support.telegram.transport import TOKEN, Fault, Transport
from tests.support.telegram.world import ANONYMOUS_ADMIN, BOT, PRESS_LIFE, Room, World, number


class TelegramServer:
    bot = f"telegram:{BOT['id']}"
    handle = f"@{BOT['username']}"

    def __init__(self, *, privacy=False):
        self.world = World()
        self.world.privacy = privacy
        self._changed = threading.Condition()
        self._serial = itertools.count(1)
        self._transport = Transport(self.world, self._changed)
        self.url = f"http://127.0.0.1:{self._transport.port}"
        self.env = {"TELEGRAM_BOT_TOKEN": TOKEN, "WEEKLOOP_TELEGRAM_API_URL": self.url}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._transport.close()

    # People and chats

    def add_user(self, name, *, username=None):
        """The account also names the person's direct chat with the bot."""
        first, _, last = name.partition(" ")
        names = _given(first_name=first, last_name=last, username=username)
        user = 1000 + next(self._serial)
        self.world.users[user] = {"id": user, "is_bot": False, **names}
        self.world.rooms[user] = Room({"id": user, "type": "private", **names})
        return f"telegram:{user}"

    def add_chat(self, name, *, private=True, kind="supergroup", forum=False, bot="member"):
        """`kind` may be "group". `bot` may be "administrator", "restricted", "left" or "kicked"."""
        serial = next(self._serial)
        chat = -(4_000_000 if kind == "group" else 1_002_000_000_000) - serial
        more = _given(username=None if private else f"chat{serial}", is_forum=forum)
        self.world.rooms[chat] = Room({"id": chat, "type": kind, "title": name, **more}, bot)
        return f"telegram:{chat}"

    def add_topic(self, chat, account, name):
        topic = self._service(chat, account, forum_topic_created={"name": name, "icon_color": 7322096})
        self._room(chat).topics.add(topic)
        return str(topic)

    def delete_topic(self, chat, topic):
        self._room(chat).topics.remove(int(topic))

    def join(self, chat, account):
        self._room(chat).gone.discard(number(account))
        self._service(chat, account, new_chat_members=[self._user(account)])

    def leave(self, chat, account):
        self._room(chat).gone.add(number(account))
        self._service(chat, account, left_chat_member=self._user(account))

    def set_bot(self, chat, status):
        """Promote, mute, remove or re-add the bot, with a status as in `add_chat`."""
        with self._changed:
            room = self._room(chat)
            change = {"old_chat_member": membership(BOT, room.bot_status), "new_chat_member": membership(BOT, status)}
            room.bot_status = status
            self.world.push(
                "my_chat_member", {"chat": room.chat, "from": ANONYMOUS_ADMIN, "date": self.world.now(), **change}
            )

    def migrate(self, chat):
        """Make a supergroup of a group, and return its new name."""
        with self._changed:
            room = self._room(chat)
            new = self.add_chat(room.chat["title"], bot=room.bot_status)
            room.moved_to = number(new)
            self._service(chat, None, migrate_to_chat_id=number(new))
            self._service(new, None, migrate_from_chat_id=number(chat))
        return new

    # Talking

    def say(self, chat, account, text="", reply_to=None, *, topic=None, at=None, pings=(), entities=(), **content):
        """Return the message's id. An account of None is an anonymous admin.

        `pings` are accounts whose full names in the text are mentions. `at` is the time that the message bears.
        `content` holds further fields of the message, such as those from `upload` and `forwarded_from`.
        """
        with self._changed:
            room = self._room(chat)
            named = [entity(text, self._name(ping), "text_mention", user=self._user(ping)) for ping in pings]
            content |= _words(content, text, [*entities, *named])
            content |= _given(date=at and int(at.timestamp()), sender_chat=None if account else room.chat)
            message = self.world.add_message(
                room, self._user(account), reply_to=reply_to and int(reply_to), topic=topic and int(topic), **content
            )
            if self.world.reaches_bot(room, message):
                self.world.push("message", message)
        return str(message["message_id"])

    def mention(self, chat, account, text, reply_to=None, **more):
        return self.say(chat, account, f"{self.handle} {text}", reply_to, **more)

    def edit(self, chat, message, text):
        with self._changed:
            room = self._room(chat)
            edited = room.messages[int(message)]
            for part in ("entities", "caption_entities"):
                edited.pop(part, None)
            edited |= _words(edited, text, []) | {"edit_date": max(self.world.now(), edited["date"])}
            if self.world.reaches_bot(room, edited):
                self.world.push("edited_message", edited)

    def checklist(self, chat, account, title, *tasks, **more):
        listed = [{"id": position, "text": text} for position, text in enumerate(tasks, 1)]
        shared = {"others_can_add_tasks": True, "others_can_mark_tasks_as_done": True}
        return self.say(chat, account, checklist={"title": title, "tasks": listed, **shared}, **more)

    def tick(self, chat, account, checklist, *numbers, done=True):
        with self._changed:
            message = self._room(chat).messages[int(checklist)]
            for task in (task for task in message["checklist"]["tasks"] if task["id"] in numbers):
                task.pop("completed_by_user", None)
                task["completion_date"] = self.world.now() * done
                task |= {"completed_by_user": self._user(account)} if done else {}
            ids = {"marked_as_done_task_ids" if done else "marked_as_not_done_task_ids": list(numbers)}
            return str(self._service(chat, account, checklist_tasks_done={"checklist_message": message, **ids}))

    def add_tasks(self, chat, account, checklist, *texts):
        with self._changed:
            message = self._room(chat).messages[int(checklist)]
            tasks = message["checklist"]["tasks"]
            added = [{"id": position, "text": text} for position, text in enumerate(texts, tasks[-1]["id"] + 1)]
            tasks += added
            return str(
                self._service(chat, account, checklist_tasks_added={"checklist_message": message, "tasks": added})
            )

    def edit_content(self, chat, message, **content):
        """Send a message again as edited, with these fields replaced, such as its `checklist` or `rich_message`."""
        with self._changed:
            edited = self._room(chat).messages[int(message)]
            edited |= content | {"edit_date": max(self.world.now(), edited["date"])}
            self.world.push("edited_message", edited)

    def delete(self, chat, message):
        """Telegram tells the bot nothing."""
        with self._changed:
            del self._room(chat).messages[int(message)]

    def react(self, post, account, emoji="💯", *, remove=False):
        """In a group, only a bot that is an admin hears of it."""
        room = self._room(post.chat)
        if room.bot_status == "administrator" or room.chat["type"] == "private":
            change = {"old_reaction": [], "new_reaction": []}
            change["old_reaction" if remove else "new_reaction"] = [{"type": "emoji", "emoji": emoji}]
            place = {"chat": room.chat, "message_id": int(post.id), "date": self.world.now()}
            self.push("message_reaction", {**place, "user": self._user(account), **change})

    def upload(self, kind, content, *, name=None, mime=None):
        """Fields for `say` that attach a "voice", a "photo" or a "document"."""
        file_id = f"file{next(self._serial)}"
        self.world.files[file_id] = content
        file = {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content)}
        if kind == "photo":
            thumbnail = {"file_id": "thumbnail", "file_unique_id": "thumbnail", "width": 90, "height": 60}
            return {"photo": [thumbnail, file | {"width": 1280, "height": 853}]}
        if kind == "voice":
            return {"voice": file | {"duration": 5, "mime_type": mime or "audio/ogg"}}
        return {kind: file | _given(file_name=name, mime_type=mime)}

    def forwarded_from(self, author):
        """Fields for `say`. The author is an account, or the name of someone who hides theirs."""
        if author.startswith("telegram:"):
            return {"forward_origin": {"type": "user", "date": 1, "sender_user": self._user(author)}}
        return {"forward_origin": {"type": "hidden_user", "date": 1, "sender_user_name": author}}

    def press(self, post, label, account, tag=None, *, wait=True):
        """Return what the presser was told. Without `wait`, return at once an id to give to `told`."""
        keys = [key for key in post.keys if key.label == label and tag in (None, key.tag)]
        assert keys, f"No button {label!r} for {tag} among {post.keyboard}"
        return self.press_data(post, keys[0].data, account, wait=wait)

    def press_data(self, post, data, account, *, wait=True):
        """Press with any data at all, as a modified client can."""
        with self._changed:
            room, press = self._room(post.chat), str(next(self._serial))
            gone = {"chat": room.chat, "message_id": int(post.id), "date": 0}
            query = {"id": press, "from": self._user(account), "chat_instance": post.chat, "data": data}
            self.world.presses[press] = self.world.now() + PRESS_LIFE
            self.world.push("callback_query", query | {"message": room.messages.get(int(post.id), gone)})
        return self.told(press) if wait else press

    # Watching

    def told(self, press):
        self.wait_for(lambda: press in self.world.answers)
        return self.world.answers[press]

    def posts(self, chat, last=None):
        with self._changed:
            return self.world.posts(self._room(chat), last)

    def files_in(self, chat):
        """The name and content of each file that the bot has sent, oldest first."""
        with self._changed:
            sent = [m["document"] for m in self._room(chat).messages.values() if m["from"] == BOT and "document" in m]
        return [(document["file_name"], self.world.files[document["file_id"]]) for document in sent]

    def calls(self, method):
        return [call for call in self._transport.calls if call.method == method]

    def latest_call(self, method):
        return next((call for call in reversed(self._transport.calls) if call.method == method), None)

    @property
    def unconfirmed(self):
        """The updates that the bot would be given again."""
        with self._changed:
            return self.world.pending()

    @property
    def violations(self):
        return list(dict.fromkeys(self.world.violations))

    def wait_for(self, predicate, timeout=30):
        """Return the predicate's first true value."""
        deadline = time.monotonic() + timeout
        while not (value := predicate()):
            assert time.monotonic() < deadline, f"Waited {timeout} s in vain. Violations: {self.violations}"
            with self._changed:
                self._changed.wait(0.02)
        return value

    # Going wrong. Each fault has `hits` to wait for and `release()`; `times=None` lasts until then.

    def fail(self, method, code=500, description="Internal Server Error", *, chat=None, times=1, accepted=False):
        return self._fault(method, chat, times, error=ApiError(code, description), accepted=accepted)

    def throttle(self, seconds, method="sendMessage", *, chat=None, times=1):
        return self._fault(method, chat, times, error=too_many_requests(seconds))

    def drop_reply(self, method="sendMessage", *, chat=None, times=1):
        """Accept the call, then cut the connection."""
        return self._fault(method, chat, times, accepted=True)

    def hang(self, method="sendMessage", *, accepted, chat=None, times=1):
        """Keep the caller waiting, before or after accepting the call. The release cuts the connection."""
        return self._fault(method, chat, times, accepted=accepted, hangs=True)

    @contextmanager
    def outage(self):
        """Refuse connections. People can still talk, and their updates wait."""
        self._transport.hang_up()
        try:
            yield
        finally:
            self._transport.listen()

    def revoke_token(self):
        self._transport.token = None

    def restore_token(self):
        self._transport.token = TOKEN

    def pass_time(self, delta):
        """Move the server's clock on, so that updates and presses expire."""
        self.world.skew += delta.total_seconds()

    def restart_update_ids(self, first=7):
        """As Telegram may after a week without updates."""
        self.world.next_update = first

    def push(self, kind, payload):
        """Queue an update of any shape."""
        with self._changed:
            self.world.push(kind, payload)

    def _fault(self, method, chat, times, **how):
        self._transport.faults.append(fault := Fault(method, chat and number(chat), times, **how))
        return fault

    def _service(self, chat, account, **content):
        with self._changed:
            message = self.world.add_message(self._room(chat), self._user(account), **content)
            self.world.push("message", message)
        return message["message_id"]

    def _room(self, chat):
        return self.world.rooms[number(chat)]

    def _user(self, account):
        return self.world.users[number(account)] if account else ANONYMOUS_ADMIN

    def _name(self, account):
        user = self._user(account)
        return f"{user['first_name']} {user.get('last_name', '')}".strip()


def _given(**fields):
    return {name: value for name, value in fields.items() if value}


def _words(content, text, entities):
    if content.keys() & {"photo", "voice", "document", "audio", "video", "animation"}:
        return _given(caption=text, caption_entities=with_found(text, entities))
    return _given(text=text, entities=with_found(text, entities))
