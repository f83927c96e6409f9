"""The Bot API's methods, with its limits and its words for refusing."""

import re

from tests.support.telegram.entities import MAX_ENTITIES, problem_with, units, with_found
from tests.support.telegram.world import BOT

MAX_FILE = 20 * 1024 * 1024
_GIFTS = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")
_ADMIN_RIGHTS = (
    "can_be_edited is_anonymous can_manage_chat can_delete_messages can_manage_video_chats can_restrict_members "
    "can_promote_members can_change_info can_invite_users can_post_stories can_edit_stories can_delete_stories"
)
_MEMBER_RIGHTS = (
    "can_send_messages can_send_audios can_send_documents can_send_photos can_send_videos can_send_video_notes "
    "can_send_voice_notes can_send_polls can_send_other_messages can_add_web_page_previews can_react_to_messages "
    "can_edit_tag can_change_info can_invite_users can_pin_messages can_manage_topics"
)


class ApiError(Exception):
    def __init__(self, code, description, **parameters):
        self.code = code
        self.body = {"ok": False, "error_code": code, "description": description}
        if parameters:
            self.body["parameters"] = parameters


class MisuseError(ApiError):
    """A request that no state of the world would make right. It counts as a violation."""

    def __init__(self, description):
        super().__init__(400, f"Bad Request: {description}")


def too_many_requests(seconds):
    return ApiError(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


def membership(user, status):
    more = {
        "administrator": dict.fromkeys(_ADMIN_RIGHTS.split(), False),
        "restricted": dict.fromkeys(_MEMBER_RIGHTS.split(), False) | {"is_member": True, "until_date": 0},
        "kicked": {"until_date": 0},
    }
    return {"status": status, "user": user, **more.get(status, {})}


def get_me(world, _):
    return BOT | {"can_join_groups": True, "can_read_all_group_messages": not world.privacy}


def get_webhook_info(world, _):
    return {"url": world.webhook, "has_custom_certificate": False, "pending_update_count": len(world.pending())}


def get_chat(world, asked):
    gifts = dict.fromkeys(_GIFTS, False)
    return _room(world, asked).chat | {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": gifts}


def get_chat_member(world, asked):
    room = _room(world, asked)
    if asked["user_id"] == BOT["id"]:
        return membership(BOT, room.bot_status)
    if asked["user_id"] not in world.users:
        raise ApiError(400, "Bad Request: member not found")
    return membership(world.users[asked["user_id"]], "left" if asked["user_id"] in room.gone else "member")


def get_file(world, asked):
    name = asked["file_id"]
    if name not in world.files:
        raise ApiError(400, "Bad Request: invalid file_id")
    if len(world.files[name]) > MAX_FILE:
        raise ApiError(400, "Bad Request: file is too big")
    return {"file_id": name, "file_unique_id": name, "file_size": len(world.files[name]), "file_path": f"files/{name}"}


def send_message(world, asked):
    return _send(world, asked, _content(asked))


def send_document(world, asked):
    caption = _content({"text": asked["caption"], "entities": asked.get("caption_entities", [])})
    if units(caption["text"]) > 1024:
        raise MisuseError("message caption is too long")
    name, file = f"sent-{len(world.files)}", asked["document"]
    world.files[name] = file.content
    document = {"file_id": name, "file_unique_id": name, "file_name": file.name, "file_size": len(file.content)}
    words = {"caption": caption["text"], "caption_entities": caption.get("entities", [])}
    return _send(world, asked, {"document": document, **words})


def _send(world, asked, content):
    room = _room(world, asked)
    if room.bot_status == "restricted":
        raise ApiError(400, "Bad Request: not enough rights to send text messages to the chat")
    if room.chat["type"] == "private" and not room.messages:
        raise ApiError(403, "Forbidden: bot can't initiate conversation with a user")
    topic, reply = asked.get("message_thread_id"), asked.get("reply_parameters", {})
    if topic and topic not in room.topics:
        raise ApiError(400, "Bad Request: message thread not found")
    if reply and reply["message_id"] not in room.messages and not reply.get("allow_sending_without_reply"):
        raise ApiError(400, "Bad Request: message to be replied not found")
    _count_post(world, room)
    parent = reply.get("message_id") if reply.get("message_id") in room.messages else None
    message = world.add_message(room, BOT, reply_to=parent, topic=topic, **content)
    if asked.get("reply_markup", {}).get("force_reply"):
        room.asking.add(message["message_id"])
    return message


def edit_message_text(world, asked):
    content = _content(asked)
    if "reply_markup" in asked and "inline_keyboard" not in asked["reply_markup"]:
        raise MisuseError("inline keyboard expected")
    room = _room(world, asked)
    message = room.messages.get(asked["message_id"])
    if message is None:
        raise ApiError(400, "Bad Request: message to edit not found")
    if message["from"] != BOT or message["message_id"] in room.asking:
        raise ApiError(400, "Bad Request: message can't be edited")
    parts = ("text", "entities", "reply_markup")
    if all(message.get(part) == content.get(part) for part in parts):
        raise ApiError(400, "Bad Request: message is not modified: specified new message content is exactly the same")
    kept = {name: value for name, value in message.items() if name not in parts}
    room.messages[asked["message_id"]] = edited = kept | content | {"edit_date": world.now()}
    return edited


def answer_callback_query(world, asked):
    if units(asked.get("text", "")) > 200:
        raise MisuseError("MESSAGE_TOO_LONG")
    press = asked["callback_query_id"]
    if world.presses.pop(press, 0) <= world.now():
        raise ApiError(400, "Bad Request: query is too old and response timeout expired or query ID is invalid")
    world.answers[press] = asked.get("text", "")
    return True


def set_my_commands(world, asked):
    menu = {each["command"]: each["description"] for each in asked["commands"]}
    if not all(re.fullmatch("[a-z0-9_]{1,32}", name) and 0 < len(words) <= 256 for name, words in menu.items()):
        raise MisuseError("BOT_COMMAND_INVALID")
    if not re.fullmatch("([a-z]{2})?", language := asked.get("language_code", "")):
        raise MisuseError("invalid language code specified")
    world.menus[language] = menu
    return True


METHODS = {
    "setMyCommands": set_my_commands,
    "getMe": get_me,
    "getWebhookInfo": get_webhook_info,
    "getChat": get_chat,
    "getChatMember": get_chat_member,
    "getFile": get_file,
    "sendMessage": send_message,
    "sendDocument": send_document,
    "editMessageText": edit_message_text,
    "answerCallbackQuery": answer_callback_query,
}


def _room(world, asked):
    room = world.rooms.get(asked["chat_id"])
    if room is None:
        raise ApiError(400, "Bad Request: chat not found")
    if room.moved_to:
        raise ApiError(
            400, "Bad Request: group chat was upgraded to a supergroup chat", migrate_to_chat_id=room.moved_to
        )
    kind = room.chat["type"]
    if room.bot_status == "kicked":
        how = "blocked by the user" if kind == "private" else f"kicked from the {kind} chat"
        raise ApiError(403, f"Forbidden: bot was {how}")
    if room.bot_status == "left":
        raise ApiError(403, f"Forbidden: bot is not a member of the {kind} chat")
    return room


def _count_post(world, room):
    now = world.now()
    room.post_times = [moment for moment in room.post_times if moment > now - 60]
    if world.posts_per_minute and len(room.post_times) >= world.posts_per_minute:
        raise too_many_requests(room.post_times[0] + 60 - now)
    room.post_times.append(now)


def _content(asked):
    text, entities = asked.get("text", ""), asked.get("entities", [])
    if "parse_mode" in asked:
        raise MisuseError("this server takes entities, not parse_mode")
    if not text.strip():
        raise MisuseError("message text is empty")
    if units(text) > 4096:
        raise MisuseError("message is too long")
    if problem := problem_with(text, entities):
        raise MisuseError(f"can't parse entities: {problem}")
    rows = asked.get("reply_markup", {}).get("inline_keyboard", [])
    _check_keyboard(rows)
    content = {
        "text": text,
        "entities": with_found(text, entities[:MAX_ENTITIES]),
        "reply_markup": rows and {"inline_keyboard": rows},
    }
    return {name: value for name, value in content.items() if value}


def _check_keyboard(rows):
    buttons = [button for row in rows for button in row]
    if len(buttons) > 100 or any(not 1 <= len(row) <= 8 for row in rows):
        raise MisuseError("reply markup is too long")
    for button in buttons:
        if not button.get("text", "").strip():
            raise MisuseError("button text is empty")
        if not 1 <= len(button.get("callback_data", "").encode()) <= 64:
            raise MisuseError("BUTTON_DATA_INVALID")
        if button.get("style", "primary") not in ("primary", "success", "danger"):
            raise MisuseError("invalid button style specified")
