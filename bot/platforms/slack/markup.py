"""Turns Slack's markup into plain text, with names in place of ids and characters in place of emoji names."""

import re
from dataclasses import dataclass, field, replace

from agent.language.script import has_han
from bot.platforms.slack.emoji import with_emoji
from bot.platforms.slack.workspace import Workspace
from domain.events import Event, Mention

_TAG = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_CODE_OR_LINK = re.compile(r"(```.*?```|`[^`\n]+`|https?://[^\s<>|]+)", re.S)
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:\S")
_QUOTE = re.compile(r"^(?:&gt;|>) ?", re.M)
_QUOTE_TO_THE_END = re.compile(r"^(?:&gt;){3}\s*", re.M)
# What stands for an id that has no name, in English and in words that both Chinese scripts share.
_UNNAMED = {"user": ("unknown", "某人"), "channel": ("private", "私密群"), "group": ("group", "某群")}


def with_text(event: Event, markup: str, workspace: Workspace) -> Event:
    """The event with the markup's text, mentions and links."""
    parser = _TagParser(workspace, has_han(markup))
    text = parser.text_of(markup)
    mentions, links = tuple(dict.fromkeys(parser.mentions)), tuple(dict.fromkeys(parser.links))
    return replace(event, text=text, mentions=mentions, links=links)


def plain_text(markup: str, workspace: Workspace) -> str:
    return _TagParser(workspace, has_han(markup)).text_of(markup)


@dataclass(slots=True)
class _TagParser:
    """Reads one message's <target|label> tags, collecting its mentions and links."""

    workspace: Workspace
    is_chinese: bool
    mentions: list[Mention] = field(default_factory=list)
    links: list[str] = field(default_factory=list)

    def text_of(self, markup: str) -> str:
        return _unescape(_TAG.sub(self._plain, _with_emoji_outside_code(_normalise_quotes(markup)))).strip()

    def _plain(self, tag: re.Match[str]) -> str:
        """What a tag shows, still escaped."""
        target, label = tag[1], _unescape(tag[2] or "")
        name = target[1:]
        if target.startswith("@"):
            shown = "@" + (self.workspace.user_name(name) or label.lstrip("@") or self._unnamed("user"))
            self.mentions.append(Mention(shown, f"slack:{name}"))
        elif target.startswith("#"):
            shown = "#" + (self.workspace.channel_name(name) or label or self._unnamed("channel"))
        elif target.startswith("!subteam^"):
            group = name.partition("^")[2]
            shown = "@" + (label.lstrip("@") or self.workspace.group_name(group) or self._unnamed("group"))
        elif target.startswith("!date^"):
            shown = label
        elif target.startswith("!"):
            shown = "@" + (label or name).lstrip("@")
        elif _ADDRESS.match(target):
            if target.lower().startswith(("http://", "https://")):
                self.links.append(_unescape(target))
            shown = label or _unescape(target).removeprefix("mailto:")
        else:
            return tag[0]
        return escape(shown)

    def _unnamed(self, kind: str) -> str:
        return _UNNAMED[kind][self.is_chinese]


def _with_emoji_outside_code(markup: str) -> str:
    pieces = _CODE_OR_LINK.split(markup)
    pieces[::2] = map(with_emoji, pieces[::2])
    return "".join(pieces)


def _normalise_quotes(markup: str) -> str:
    """Start every quoted line with "> ", however it was typed. Code is left alone."""
    pieces = markup.split("```")
    for index in range(0, len(pieces), 2):
        # What follows a closing fence on its line is not the start of a line.
        tail, newline, lines = pieces[index].partition("\n") if index else ("", "", pieces[index])
        own, *quoted = _QUOTE_TO_THE_END.split(lines, maxsplit=1)
        pieces[index] = tail + newline + _QUOTE.sub("&gt; ", own)
        if quoted:
            rest = "```".join([*quoted, *pieces[index + 1 :]])
            return "```".join(pieces[: index + 1]) + "&gt; " + rest.replace("\n", "\n&gt; ")
    return "```".join(pieces)


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _unescape(text: str) -> str:
    """Undo the only three escapes that Slack makes. "&copy;" in a message is what somebody typed."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
