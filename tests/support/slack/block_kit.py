"""Block Kit as Slack checks it and as a reader sees it."""

import re
from dataclasses import dataclass, field
from datetime import date

from tests.support.slack.workspace import ApiError

MAX_BLOCK_CHARACTERS = 13_200  # words, addresses and values of all blocks together
MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


def length(text):
    return len(text.encode("utf-16-le", "replace")) // 2


def require(condition, problem, code="invalid_blocks"):
    if not condition:
        raise ApiError(code, violation=problem)


def check_blocks(blocks, most=50, *, modal=False):
    require(isinstance(blocks, list) and len(blocks) <= most, f"more than {most} blocks")
    _check_ids([block["block_id"] for block in blocks if "block_id" in block])
    for block in blocks:
        require(block.get("type") in _BLOCKS, f"unknown block {block.get('type')}")
        require(modal or block["type"] != "input", "an input outside a modal")
        _BLOCKS[block["type"]](block)
    require(modal or _weight(blocks) <= MAX_BLOCK_CHARACTERS, "blocks too long", "msg_blocks_too_long")


def check_view(view):
    require(view.get("type") == "modal", "not a modal", "invalid_arguments")
    for name in {"title", "submit"} | ({"close"} & view.keys()):
        _text(view.get(name), 24)
    require(len(view.get("private_metadata", "")) <= 3000, "private_metadata too long", "invalid_arguments")
    check_blocks(view.get("blocks"), 100, modal=True)


def _weight(node):
    if isinstance(node, list):
        return sum(map(_weight, node))
    if isinstance(node, dict):
        counted = ("text", "url", "value", "user_id", "elements")
        return sum(_weight(value) for key, value in node.items() if key in counted)
    return length(node)


def _check_ids(ids):
    require(len(set(ids)) == len(ids) and all(0 < len(id_) <= 255 for id_ in ids), f"bad or repeated ids {ids}")


def _text(text, most, kinds=("plain_text",)):
    require(isinstance(text, dict) and text.get("type") in kinds, f"{text} is not {kinds}")
    require(0 < length(text.get("text", "")) <= most, f"text of {length(text.get('text', ''))}, limit {most}")


def _elements(block, most):
    require(0 < len(block.get("elements", ())) <= most, f"{block['type']} needs 1 to {most} elements")
    return block["elements"]


def _context(block):
    for element in _elements(block, 10):
        _text(element, 3000, ("plain_text", "mrkdwn"))


def _actions(block):
    _check_ids([button["action_id"] for button in _elements(block, 25) if "action_id" in button])
    for button in block["elements"]:
        _text(button.get("text"), 75)
        require(0 < len(button.get("value", "-")) <= 2000, "a button's value is empty or too long")
        require(button.get("style", "primary") in ("primary", "danger"), "unknown button style")


def _rich_text(block):
    needs = {"text": "text", "link": "url", "user": "user_id", "broadcast": "range"}
    for section in _elements(block, 10_000):
        require(section.get("type") in ("rich_text_section", "rich_text_quote"), "unknown rich text section")
        for element in _elements(section, 10_000):
            require(element.get(needs.get(element.get("type"))), f"empty or unknown element {element}")
            require(element.get("style", {}).keys() <= {"bold", "italic", "strike", "code"}, "unknown style")
            require(len(element.get("url", "")) <= 3000, "an address too long")


def _input(block):
    _text(block.get("label"), 2000)
    element = block["element"]
    require(element["type"] in ("plain_text_input", "datepicker", "static_select"), "unknown input")
    require(0 < length(element.get("initial_value", "-")) <= 3000, "initial_value is empty or too long")
    try:
        date.fromisoformat(element.get("initial_date", "2000-01-01"))
    except ValueError:
        require(False, "initial_date is not a date")
    if element["type"] == "static_select":
        options = element.get("options", [])
        require(0 < len(options) <= 100, "a select needs 1 to 100 options")
        require(element.get("initial_option", options[0]) in options, "initial_option is not an option")
        require(len({option["value"] for option in options}) == len(options), "options repeat a value")
        for option in options:
            _text(option["text"], 75)
            require(0 < len(option["value"]) <= 150, "an option's value is empty or too long")


_BLOCKS = {
    "section": lambda block: _text(block.get("text"), 3000, ("plain_text", "mrkdwn")),
    "header": lambda block: _text(block.get("text"), 150),
    "divider": lambda block: None,
    "context": _context,
    "actions": _actions,
    "rich_text": _rich_text,
    "input": _input,
}


@dataclass
class Post:
    """One of the bot's messages as a reader sees it."""

    chat: str
    id: str
    reply_to: str | None
    raw: dict = field(repr=False)
    text: str = ""
    buttons: list = field(default_factory=list)  # labels
    pings: list = field(default_factory=list)  # accounts, and "everyone" for a mass ping
    links: list = field(default_factory=list)
    controls: list = field(default_factory=list, repr=False)  # (the text above a button, its block, itself)


def read(chat, message, name_of):
    post = Post(chat, message.get("ts"), message.get("thread_ts"), message)
    reader = _Reader(post, name_of)
    fallback = reader.markup(message.get("text", ""))
    paragraphs, above = [], ""
    for block in message.get("blocks", ()):
        if block["type"] == "actions":
            post.buttons += [button["text"]["text"] for button in block["elements"]]
            post.controls += [(above, block, button) for button in block["elements"]]
            above = ""
        else:
            paragraphs.append(reader.block(block))
            above += paragraphs[-1] + "\n"
    post.text = "\n".join(paragraphs) if message.get("blocks") else fallback
    post.pings = list(dict.fromkeys(post.pings))
    return post


@dataclass
class _Reader:
    post: Post
    name_of: object

    def block(self, block):
        if block["type"] == "rich_text":
            return "\n".join("".join(map(self._element, section["elements"])) for section in block["elements"])
        texts = block.get("elements") or ([block["text"]] if "text" in block else [])
        return " ".join(self.markup(text["text"]) if text["type"] == "mrkdwn" else text["text"] for text in texts)

    def markup(self, text):
        return MARKUP.sub(self._token, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")

    def _token(self, match):
        target, label = match.groups()
        if target[0] == "@":
            return self._element({"type": "user", "user_id": target[1:]})
        if target[0] == "!":
            return self._element({"type": "broadcast", "range": target[1:]})
        return self._element({"type": "link", "url": target, "text": label})

    def _element(self, element):
        if element["type"] == "user":
            self.post.pings.append(f"slack:{element['user_id']}")
            return "@" + self.name_of(element["user_id"])
        if element["type"] == "broadcast":
            self.post.pings.append("everyone")
            return "@" + element["range"]
        if element["type"] == "link":
            self.post.links.append(element["url"])
        return element.get("text") or element["url"]
