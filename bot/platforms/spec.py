"""What a chat platform declares about itself. Code outside the platform's folder knows it only through this."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path, PurePosixPath

from bot.platforms.exports.file_tree import FileTree
from config.settings import Settings
from domain.errors import InputError
from domain.events import Chat
from domain.exports import Record
from domain.people import Person
from domain.platforms import Check, Inbox, Platform, Receiver
from domain.teams import Team


@dataclass(frozen=True, slots=True)
class Token:
    variable: str  # in the environment; Settings has it in lower case
    pattern: str
    looks_like: str  # the pattern in words, after "which"

    def value(self, settings: Settings) -> str:
        secret = getattr(settings, self.variable.lower())
        return str(secret.get_secret_value()) if secret else ""

    def fits(self, text: str) -> bool:
        return bool(re.fullmatch(self.pattern, text.strip(), re.ASCII))


@dataclass(frozen=True, slots=True)
class Connection:
    """A platform's client, with the operations that `serve`, `init` and `doctor` need of it."""

    platform: Platform
    make_receiver: Callable[[Inbox, Callable[[], None]], Receiver]  # the callback fetches history missed while offline
    try_token: Callable[[str], object]  # takes a Token's variable; raises PlatformError if it does not work
    checks: Callable[[Sequence[Team]], Iterable[Check]]
    list_chats_and_people: Callable[[], tuple[list[Chat], list[Person]]]
    close: Callable[[], None] = lambda: None


class NotAnExportError(InputError):
    """A path holds no export. Whoever catches this adds which exports are accepted."""


@dataclass(frozen=True, slots=True)
class ExportFormat:
    """How to recognise and read a platform's export."""

    description: str  # after "Give"
    main_file: str  # named to a user whose folder holds no export
    marker: re.Pattern[str]  # the lower-case names of the files by which an export is recognised
    single_file: bool  # whether such a file is the export itself; otherwise its folder is
    # Takes the tree, the export's file or folder, the exporter's time zone, and moved chats' new ids by their old.
    # What it returns may be iterated more than once.
    reader: Callable[[FileTree, PurePosixPath, tzinfo, Mapping[str, str]], Iterable[Record]]
    # Takes the path given, a file there, and its first character if it was given itself. Explains a known mistake.
    explain_mistake: Callable[[Path, Path, str | None], str | None]
    nested_folder: str | None = None  # a folder inside an export that may hold further exports
    links_to_files: bool = False  # attachments stay on the platform, for --fetch-files to download


@dataclass(frozen=True, slots=True)
class PlatformSpec:
    name: str  # the prefix of its ids, and its key in PLATFORM_TRAITS
    title: str
    tokens: tuple[Token, ...]  # the first turns the platform on; receiving messages needs all
    connect: Callable[[Settings], Connection]  # imports the SDK, which nothing else in a spec may do
    setup_steps: str  # `init` shows how to get the tokens
    invite_steps: str  # and how to add the bot to chats
    chat_prefixes: tuple[str, ...]  # an id that starts so is a chat's, not a person's
    secret_pattern: str  # its tokens, wherever they turn up in a log
    noisy_loggers: tuple[str, ...]
    can_read_history: bool
    app_manifest: Callable[[], str] | None = None
    export: ExportFormat | None = None

    def is_enabled(self, settings: Settings) -> bool:
        return bool(self.tokens[0].value(settings))

    def missing_tokens(self, settings: Settings) -> list[str]:
        return [token.variable for token in self.tokens if not token.value(settings)]
