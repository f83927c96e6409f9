"""The two loopback platforms behind the same few verbs. A chat of None means any chat."""

from contextlib import suppress

from domain.actions import Action
from tests.support.telegram.world import number

REPEATED = 5  # the latest events, when some come again
SLACK_CALLS = {
    "post": "chat.postMessage",
    "edit": "chat.update",
    "fetch": "conversations.history",
    "file": "files.completeUploadExternal",
}
TELEGRAM_CALLS = {"post": "sendMessage", "edit": "editMessageText", "fetch": "getUpdates", "file": "sendDocument"}


class Slack:
    name = "slack"

    def __init__(self, server):
        self.server = server
        self.expired = set()  # history keeps everything
        self._faults, self._connections = [], 0

    def ids_of(self, post):
        """What the bot may know a post by. Of an upload, Slack names only the file."""
        return {post.id, *(file["id"] for file in post.raw.get("files", ()))}

    def actions(self, post):
        return [Action.decode(button["value"]) for *_, button in post.controls]

    def press(self, post, label, account, tag=None):
        with suppress(AssertionError, TimeoutError):  # the bot is dead, and the press with it
            self.server.press(post, label, account, tag, wait=0)

    def press_for_answer(self, post, label, account):
        """Return a function that gives what the presser has been told so far."""
        before = len(self.server.told(account))
        self.press(post, label, account)
        return lambda: "".join(self.server.told(account)[before:])

    def await_new_connection(self):
        self._connections = self.server.sockets.connections

    def is_heard(self):
        return self.server.sockets.connections > self._connections and self.server.connected

    def backlog(self):
        return 0  # a digest pulls the history first

    def heard_live(self, _chat, messages):
        """Those whose event the bot acknowledged. A mention that it finds in history hours later gets no answer."""
        acknowledged = (each.payload for each in self.server.envelopes if each.ack_seconds is not None)
        return set(messages) & {payload.get("event", {}).get("ts") for payload in acknowledged}

    def passing_time(self, move_clock):
        move_clock()

    def hang(self, call, chat=None, *, accepted):
        return self._keep(self.server.hang(SLACK_CALLS[call], accepted=accepted, chat=chat)).reached.is_set

    def lose_reply(self, chat):
        return self._keep(self.server.lose_reply(chat=chat)).reached.is_set

    def throttle(self, chat):
        return self._keep(self.server.throttle("chat.postMessage", 1, chat=chat)).reached.is_set

    def refuse(self, chat):
        return self._keep(self.server.fail("chat.postMessage", "not_in_channel", chat=chat, times=1)).reached.is_set

    def repeat_events(self, _chat):
        events = [envelope for envelope in self.server.envelopes[-10 * REPEATED :] if envelope.type == "events_api"]
        return any([self.server.sockets.send(old.type, old.payload, attempt=1) for old in events[-REPEATED:]])  # noqa: C419

    def clear_faults(self):
        """For after a kill."""
        while self._faults:
            self._faults.pop().clear()

    def _keep(self, fault):
        self._faults.append(fault)
        return fault


class Telegram:
    name = "telegram"

    def __init__(self, server):
        self.server = server
        self.expired = set()  # messages that Telegram gave up on before the bot had confirmed them
        self._faults, self._poll = [], None

    def ids_of(self, post):
        return {post.id}

    def actions(self, post):
        return [Action.decode(key.data) for key in post.keys]

    def press(self, post, label, account, tag=None):
        self.server.press(post, label, account, tag, wait=False)

    def press_for_answer(self, post, label, account):
        press = self.server.press(post, label, account, wait=False)
        return lambda: self.server.world.answers.get(press) or ""

    def await_new_connection(self):
        self._poll = self.server.latest_call("getUpdates")

    def is_heard(self):
        return self.server.latest_call("getUpdates") is not self._poll

    def backlog(self):
        return len(self.server.unconfirmed)

    def heard_live(self, chat, messages):
        return {message for message in messages if (chat, message) not in self.expired}

    def passing_time(self, move_clock):
        before = self._unconfirmed()
        move_clock()
        self.expired |= before - self._unconfirmed()

    def hang(self, call, chat=None, *, accepted):
        return self._keep(self.server.hang(TELEGRAM_CALLS[call], accepted=accepted, chat=chat))

    def lose_reply(self, chat):
        return self._keep(self.server.drop_reply(chat=chat))

    def throttle(self, chat):
        return self._keep(self.server.throttle(1, chat=chat))

    def refuse(self, chat):
        return self._keep(self.server.fail("sendMessage", 403, "Forbidden: bot was kicked from the chat", chat=chat))

    def repeat_events(self, chat):
        messages = list(self.server.world.rooms[number(chat)].messages.values())[-REPEATED:]
        peoples = [message for message in messages if not message["from"]["is_bot"]]
        for message in peoples:
            self.server.push("message", message)
        return bool(peoples)

    def clear_faults(self):
        while self._faults:
            self._faults.pop().release()

    def _keep(self, fault):
        self._faults.append(fault)
        return lambda: fault.hits > 0

    def _unconfirmed(self):
        messages = [update["message"] for update in self.server.unconfirmed if "message" in update]
        return {(f"telegram:{message['chat']['id']}", str(message["message_id"])) for message in messages}
