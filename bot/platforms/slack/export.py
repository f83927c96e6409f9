"""Reads a Slack workspace export: lists of users and conversations, and a folder of days for each conversation."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from bot.platforms.exports.file_tree import FileTree, normalised_name
from bot.platforms.exports.json_stream import open_json
from bot.platforms.fields import Fields, MalformedError, as_fields, as_name
from bot.platforms.slack.messages import events_of, sender_of
from bot.platforms.slack.reactions import with_reactions
from bot.platforms.slack.users import email_of, person_of
from bot.platforms.slack.workspace import Workspace
from bot.platforms.spec import ExportFormat
from domain.errors import InputError
from domain.events import Chat, native_id
from domain.exports import Malformed, Members, Record
from domain.people import Person

_USER_LISTS = ("org_users.json", "users.json")
_DIRECT_LISTS = ("dms.json", "mpims.json")
_CHAT_LISTS = ("channels.json", "groups.json", *_DIRECT_LISTS)
_DAY = re.compile(r"\d{4}-\d\d-\d\d.*\.json", re.I)
_DIRECT_FOLDER = re.compile(r"D[A-Z0-9]{8,}|mpdm-.*")
_PART_OF_EXPORT = re.compile(r"(\d{4}-\d\d-\d\d|users|org_users|channels|groups|dms|mpims)\.json")
# Archivers garble a folder's name by writing it in one encoding and reading it in another: the usual pairs.
_ENCODING_MIX_UPS = (
    *((written, "cp437") for written in ("utf-8", "gbk", "big5", "shift_jis", "cp949", "cp866", "cp850")),
    ("utf-8", "mac_roman"),
    ("utf-8", "cp866"),
)


class SlackExport:
    def __init__(self, tree: FileTree, top: PurePosixPath) -> None:
        self._tree = tree
        self._top = top
        self._people: list[Person] = []
        self._users: dict[str, Fields] = {}
        self._user_by_email: dict[str, str] = {}
        self._channel_names: dict[str, str] = {}
        self._chat_by_folder: dict[str, Chat] = {}
        self._members: dict[str, tuple[str, ...]] = {}
        self._workspace = Workspace(self._users.get, self._channel_names.get, user_with_email=self._user_by_email.get)
        self._read_users()
        self._read_chats()

    def __iter__(self) -> Iterator[Record]:
        yield from self._people
        for folder in self._tree.folders(self._top):
            days = [file for file in self._tree.files(folder) if _DAY.fullmatch(file.name)]
            if days:
                chat = self._chat_by_folder.get(normalised_name(folder.name)) or _unlisted_chat(folder.name)
                yield chat
                if accounts := self._members.get(chat.id):
                    yield Members(chat.id, accounts)
                for day in days:
                    yield from self._read_day(day, native_id(chat.id))

    def _read_day(self, day: PurePosixPath, channel: str) -> Iterator[Record]:
        for number, row in enumerate(self._rows(day), 1):
            sender = sender_of(row)
            if sender not in self._users and row.get("user_profile") and not row.get("bot_id"):
                # People from other organisations are in no list, but their messages say who they are.
                profile = as_fields(row["user_profile"])
                if guest := self._register_user({"id": sender, "name": profile.get("name"), "profile": profile}):
                    yield guest
            try:
                yield from with_reactions(events_of(row, channel, self._workspace), row)
            except MalformedError:
                yield Malformed(f"{self._tree.describe(day)}, message {number}")

    def _read_users(self) -> None:
        # On Enterprise Grid a workspace lies in teams/NAME, and the organisation's users two folders up.
        folders = [self._top.parent.parent, self._top] if self._top.parent.name.lower() == "teams" else [self._top]
        lists = [file for folder in folders for file in self._tree.files(folder) if file.name.lower() in _USER_LISTS]
        if not lists:
            raise InputError(
                f"{self._tree.describe(self._top)} is a Slack export without users.json, so nobody in it has a name. "
                "Give the whole export, as Slack made it."
            )
        for file in lists:
            self._people += filter(None, map(self._register_user, self._rows(file)))

    def _register_user(self, user: Fields) -> Person | None:
        user_id = as_name(user.get("id"))
        if user_id:
            self._users[user_id] = user
            self._user_by_email[email_of(user)] = user_id
        return person_of(user)

    def _read_chats(self) -> None:
        for file in self._tree.files(self._top):
            kind = file.name.lower()
            for row in self._rows(file) if kind in _CHAT_LISTS else ():
                if channel := as_name(row.get("id")):
                    self._add_chat(channel, row, kind)

    def _add_chat(self, channel: str, row: Fields, kind: str) -> None:
        name = as_name(row.get("name"))
        direct = kind in _DIRECT_LISTS or bool(row.get("is_im") or row.get("is_mpim"))
        private = direct or kind != "channels.json" or bool(row.get("is_private"))
        members = row.get("members")
        users = list(map(as_name, members if isinstance(members, list) else ()))
        member_names = map(self._workspace.user_name, users)
        self._members[f"slack:{channel}"] = tuple(f"slack:{user}" for user in users if user)
        title = ", ".join(filter(None, member_names)) if direct else name
        chat = Chat(f"slack:{channel}", title or name or channel, private=private, direct=direct)
        self._channel_names[channel] = chat.name
        for spelling in (channel, *_garbled_spellings(name)):
            self._chat_by_folder.setdefault(normalised_name(spelling), chat)
        self._chat_by_folder[normalised_name(name)] = chat

    def _rows(self, file: PurePosixPath) -> Iterator[Fields]:
        with open_json(self._tree, file) as stream:
            if not stream.at_array:
                raise InputError(
                    f"{self._tree.describe(file)} is not the list that Slack writes there. Download the export again."
                )
            for _ in stream.items():
                yield as_fields(stream.value())


def _unlisted_chat(folder: str) -> Chat:
    """The chat for a folder that no list names. It is still read, and taken to be private."""
    name = as_name(folder)
    return Chat(f"slack:{name}", name, private=True, direct=bool(_DIRECT_FOLDER.fullmatch(name)))


def _garbled_spellings(name: str) -> Iterator[str]:
    for written, read in () if name.isascii() else _ENCODING_MIX_UPS:
        with suppress(UnicodeError):
            yield name.encode(written).decode(read)


def _explain_partial_export(given: Path, file: Path, first_character: str | None) -> str | None:
    if _PART_OF_EXPORT.fullmatch(file.name.lower()) and first_character in ("[", None):
        return f"{given} is only a part of a Slack export. Give the whole ZIP, or the folder that holds channels.json."
    return None


EXPORT_FORMAT = ExportFormat(
    description="a Slack workspace export (its ZIP or folder)",
    main_file="channels.json",
    marker=re.compile("|".join(map(re.escape, _CHAT_LISTS))),
    single_file=False,
    reader=lambda tree, folder, _zone, _moves: SlackExport(tree, folder),
    explain_mistake=_explain_partial_export,
    nested_folder="teams",  # Enterprise Grid's workspaces
    links_to_files=True,
)
