"""The Web API's methods. Each takes the call's arguments and gives the reply's fields, or raises ApiError."""

import base64
import json
import re
import time

from tests.support.slack.block_kit import check_blocks, check_view, read, require
from tests.support.slack.workspace import APP, APP_TOKEN, BOT_ID, BOT_USER, MANIFEST, TEAM, ApiError, micros

TRIGGER_SECONDS = 3


def _flag(value):
    return value in (True, "1", "true")


def _json(value):
    return json.loads(value) if isinstance(value, str) else value


class WebApi:
    def __init__(self, server):
        self.server = server
        self.workspace = server.workspace

    def call(self, method, token, arguments):
        handler = getattr(self, method.replace(".", "_"), None) if "." in method else None
        if handler is None:
            raise ApiError("unknown_method", violation=f"unknown method {method}")
        if error := self.workspace.tokens.get(token, "invalid_auth") if token else "not_authed":
            raise ApiError(error)
        if (token == APP_TOKEN) != (method == "apps.connections.open"):
            raise ApiError("not_allowed_token_type")
        return {"ok": True, **handler(arguments)}

    def auth_test(self, _arguments):
        url = "https://example.slack.com/"
        return {
            "url": url,
            "team": "Example",
            "team_id": TEAM,
            "user_id": BOT_USER,
            "bot_id": BOT_ID,
            "user": "weekloop",
        }

    def apps_connections_open(self, _arguments):
        return {"url": self.server.url.replace("http", "ws") + "/link/?ticket=" + self.server.sockets.new_ticket()}

    def users_info(self, arguments):
        self._need("users:read")
        if arguments.get("user") not in self.workspace.users:
            raise ApiError("user_not_found")
        return {"user": self._shown(self.workspace.users[arguments["user"]])}

    def users_list(self, arguments):
        self._need("users:read")
        return self._page("members", list(map(self._shown, self.workspace.users.values())), arguments)

    def usergroups_list(self, _arguments):
        self._need("usergroups:read")
        return {"usergroups": self.workspace.groups}

    def files_info(self, arguments):
        self._need("files:read")
        if arguments.get("file") not in self.workspace.file_objects:
            raise ApiError("file_not_found")
        return {"file": self.workspace.file_objects[arguments["file"]]}

    def files_getUploadURLExternal(self, arguments):  # noqa: N802
        self._need("files:write")
        require(arguments.get("filename") and int(arguments.get("length", 0)), "no name or length", "missing_argument")
        file = self.workspace.new_id("F")
        self.workspace.uploads[file] = {"name": arguments["filename"], "length": int(arguments["length"])}
        return {"file_id": file, "upload_url": f"{self.server.url}/upload/v1/{file}"}

    def files_completeUploadExternal(self, arguments):  # noqa: N802
        self._need("files:write")
        channel = self._writable({"channel": arguments.get("channel_id")})
        [asked], blocks = _json(arguments["files"]), _json(arguments.get("blocks", "[]"))
        check_blocks(blocks)
        upload = self.workspace.uploads.pop(asked["id"], {})
        require("content" in upload, "a file that was never uploaded, or is shared already", "file_not_found")
        self.workspace.files[asked["id"]] = {"content": upload["content"], "mime": "text/plain"}
        file = {**asked, "name": upload["name"], "url_private": f"{self.server.url}/files-pri/{asked['id']}"}
        shared = {"files": [file], "blocks": blocks, "text": "", "thread_ts": arguments.get("thread_ts")}
        self.server.announce(channel, channel.add({"user": BOT_USER, **shared}))
        return {"files": [asked]}

    def conversations_info(self, arguments):
        return {"channel": self._channel(arguments, "read").info()}

    def conversations_members(self, arguments):
        return self._page("members", self._channel(arguments, "read").members, arguments, lambda user: user)

    def conversations_list(self, arguments, *, joined=False):
        kinds = {"public_channel": "channel", "private_channel": "group", "im": "im"}
        wanted = [kinds[name] for name in arguments.get("types", "public_channel").split(",")]
        for kind in wanted:
            self._need("im:read" if kind == "im" else f"{kind}s:read")
        channels = [
            channel.info()
            for channel in self.workspace.channels.values()
            if channel.kind in wanted
            and (BOT_USER in channel.members or (channel.kind == "channel" and not joined))
            and not (channel.archived and _flag(arguments.get("exclude_archived")))
        ]
        return self._page("channels", channels, arguments)

    def users_conversations(self, arguments):
        return self.conversations_list(arguments, joined=True)

    def conversations_open(self, arguments):
        self._need("im:write")
        user = self.workspace.users.get(arguments.get("users"))
        if user is None or user.get("deleted"):
            raise ApiError("user_disabled" if user else "user_not_found")
        return {"channel": {"id": self.workspace.channel(user["id"]).id}}

    def conversations_history(self, arguments):
        channel = self._joined(arguments, "history")
        rows = [m for m in channel.messages.values() if "thread_ts" not in m or m.get("subtype") == "thread_broadcast"]
        rows = sorted(self._between(rows, arguments), key=lambda message: -micros(message["ts"]))
        return self._messages(channel, rows, arguments)

    def conversations_replies(self, arguments):
        channel = self._joined(arguments, "history")
        if (parent := channel.messages.get(arguments.get("ts"))) is None:
            raise ApiError("thread_not_found")
        replies = self._between(channel.threads().get(parent["ts"], []), arguments)
        return self._messages(channel, [parent, *replies], arguments)

    def chat_postMessage(self, arguments):  # noqa: N802
        channel = self._writable(arguments)
        content = self._content(arguments, 40_000)
        if read("", content, str).links and arguments.get("unfurl_links") is not False:
            self.server.violations.append("chat.postMessage: links may unfurl")
        message = channel.add({"user": BOT_USER, "bot_id": BOT_ID, "app_id": APP, **content})
        self.server.announce(channel, message)
        return {"channel": channel.id, "ts": message["ts"], "message": message}

    def chat_update(self, arguments):
        self._channel(arguments, None)  # unlike a post, an edit cannot be addressed to a user
        channel = self._writable(arguments)
        before = channel.messages.get(arguments.get("ts"))
        if before is None or before.get("user") != BOT_USER:
            raise ApiError("cant_update_message" if before else "message_not_found")
        self.server.change(channel, before["ts"], self._content(arguments, 4000), edited=True)
        return {"channel": channel.id, "ts": before["ts"]}

    def chat_postEphemeral(self, arguments):  # noqa: N802
        channel = self._writable(arguments)
        if arguments.get("user") not in channel.members:
            raise ApiError("user_not_in_channel")
        self.workspace.ephemerals.append((channel.id, arguments["user"], self._content(arguments, 40_000)))
        return {"message_ts": f"{time.time():.6f}"}

    def views_open(self, arguments):
        trigger = arguments.get("trigger_id")
        if trigger not in self.workspace.triggers:
            raise ApiError("invalid_trigger_id", violation="a trigger id that was never issued")
        if self.workspace.triggers[trigger] is None:
            raise ApiError("exchanged_trigger_id", violation="a trigger id used twice")
        user, issued = self.workspace.triggers[trigger]
        if time.monotonic() - issued > TRIGGER_SECONDS:
            raise ApiError("expired_trigger_id")
        view = _json(arguments["view"])
        check_view(view)
        self.workspace.triggers[trigger] = None
        self.workspace.views[user] = {**view, "id": self.workspace.new_id("V"), "team_id": TEAM}
        return {"view": self.workspace.views[user]}

    def views_publish(self, arguments):
        view = _json(arguments["view"])
        require(MANIFEST["features"]["app_home"]["home_tab_enabled"], "the Home tab is off", "not_enabled")
        require(view.get("type") == "home", "not a home view", "invalid_arguments")
        check_blocks(view.get("blocks"), 100)
        self.workspace.homes[arguments["user_id"]] = view
        return {"view": view}

    def _shown(self, user):
        if "users:read.email" in self.workspace.scopes or "profile" not in user:
            return user
        return {**user, "profile": {key: value for key, value in user["profile"].items() if key != "email"}}

    def _need(self, scope):
        if scope not in self.workspace.scopes:
            raise ApiError("missing_scope", needed=scope, provided=",".join(sorted(self.workspace.scopes)))

    def _channel(self, arguments, right):
        channel = self.workspace.channels.get(arguments.get("channel"))
        if channel is None or (channel.kind != "channel" and BOT_USER not in channel.members):
            raise ApiError("channel_not_found")
        if right:
            self._need(channel.scope(right))
        return channel

    def _joined(self, arguments, right):
        channel = self._channel(arguments, right)
        if BOT_USER not in channel.members:
            raise ApiError("not_in_channel")
        return channel

    def _writable(self, arguments):
        self._need("chat:write")
        if arguments.get("channel") in self.workspace.users:
            return self.workspace.channel(arguments["channel"])
        channel = self._joined(arguments, None)
        if channel.archived:
            raise ApiError("is_archived")
        return channel

    def _content(self, arguments, longest):
        content = {key: _json(arguments[key]) for key in ("blocks", "metadata") if arguments.get(key) is not None}
        content |= {key: arguments[key] for key in ("text", "thread_ts") if arguments.get(key)}
        require(content.get("text"), "no text", "no_text")
        require(len(content["text"]) <= longest, f"text longer than {longest}", "msg_too_long")
        check_blocks(content.get("blocks", []))
        if "metadata" in content:
            metadata = content["metadata"]
            is_sound = re.fullmatch(r"\w{1,255}", metadata.get("event_type", "")) and "event_payload" in metadata
            require(is_sound, "malformed metadata", "invalid_metadata_format")
        if "everyone" in read("", content, str).pings or _flag(arguments.get("link_names")):
            self.server.violations.append(f"a mass ping, or link_names: {content['text'][:80]}")
        return content

    def _between(self, messages, arguments):
        for name in ("oldest", "latest"):
            is_ts = re.fullmatch(r"\d+(\.\d{1,6})?", arguments.get(name, "0"))
            require(is_ts, f"{name} is not a ts", f"invalid_ts_{name}")
        slack = int(_flag(arguments.get("inclusive")))
        oldest, latest = micros(arguments.get("oldest", "0")), micros(arguments.get("latest", "9" * 12))
        return [message for message in messages if oldest - slack < micros(message["ts"]) < latest + slack]

    def _messages(self, channel, rows, arguments):
        page = self._page("messages", rows, arguments, lambda message: message["ts"])
        threads = channel.threads()
        page["messages"] = [dict(message) for message in page["messages"]]
        for message in page["messages"]:
            if replies := threads.get(message["ts"]):
                message |= {"thread_ts": message["ts"], "reply_count": len(replies), "latest_reply": replies[-1]["ts"]}
            if not _flag(arguments.get("include_all_metadata")):
                message.pop("metadata", None)
        return {**page, "has_more": bool(page["response_metadata"]["next_cursor"])}

    def _page(self, name, rows, arguments, key=lambda row: row["id"]):
        limit = int(arguments.get("limit", 100))
        require(0 < limit < 1000, f"a limit of {limit}", "invalid_limit")
        cursors = [base64.b64encode(f"next:{key(row)}".encode()).decode() for row in rows]
        cursor = arguments.get("cursor")
        if cursor and cursor not in cursors:
            raise ApiError("invalid_cursor")
        start = cursors.index(cursor) if cursor else 0
        end = start + min(limit, self.server.page_size)
        return {name: rows[start:end], "response_metadata": {"next_cursor": cursors[end] if end < len(rows) else ""}}
