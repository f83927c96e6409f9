"""What code outside the adapters has to know about each chat platform."""

from dataclasses import dataclass

from domain.events import native_id, platform_of


@dataclass(frozen=True, slots=True)
class PlatformTraits:
    id_pattern: str = ""  # of a chat's or an account's native id, in upper case
    example_id: str = ""
    # True where replies are folded away under the thread's first message. Elsewhere each names the message it answers.
    side_threads: bool = False
    channel_prefix: str = ""
    unique_file_ids: bool = False  # whether a file keeps its id when it is posted again, and no other has that id
    shared_ids_prefix: str = ""  # only in chats whose native id starts so do all accounts see the same message ids
    bot_opens_direct_chats: bool = True  # or else the person has to write first
    forum_prefix: str | None = None  # only chats whose native id starts so can have topics


PLATFORM_TRAITS = {
    "slack": PlatformTraits(r"[A-Z][A-Z0-9_]+", "C0123", side_threads=True, channel_prefix="#", unique_file_ids=True),
    "telegram": PlatformTraits(
        r"-?\d+", "-1001", shared_ids_prefix="-100", bot_opens_direct_chats=False, forum_prefix="-100"
    ),
}


def traits_of(name: str) -> PlatformTraits:
    """The traits of a chat's or an account's platform. The terminal's chats have the defaults."""
    return PLATFORM_TRAITS.get(platform_of(name)) or PlatformTraits()


def is_numbered_per_account(chat: str) -> bool:
    """Whether each account has message ids of its own in this chat, as in a Telegram basic group."""
    return not native_id(chat).startswith(traits_of(chat).shared_ids_prefix)


def may_have_topics(chat: str) -> bool:
    prefix = traits_of(chat).forum_prefix
    return prefix is not None and native_id(chat).startswith(prefix)


def is_platform_id(text: str) -> bool:
    """Whether typed text is meant as a chat or an account, such as "slack:U01", and not as a name."""
    return ":" in text and platform_of(text.strip().lower()) in PLATFORM_TRAITS
