"""The errors of all packages. Each carries what recovery needs, and its text names the cause and the fix."""


class WeekloopError(Exception):
    """Something went wrong that a person can be told about in one message."""


class InputError(WeekloopError):
    """A file, an option or a setting is wrong. The command exits with status 2."""


class UnreadableError(WeekloopError):
    """One attachment cannot be read. It is counted as unread and the run goes on."""


class PlatformError(WeekloopError):
    """A call to a chat platform or a tracker did not succeed."""


class RefusedError(PlatformError):
    """The platform said no and will say no again until a person fixes the cause."""


class TokenError(RefusedError):
    """A tracker's token is wrong or has expired, so every call will fail until it is replaced."""


class MissingScopeError(RefusedError):
    """The app was installed without a permission that this call needs."""

    def __init__(self, scope: str) -> None:
        super().__init__(f"The app lacks the scope {scope}. Add it, and reinstall the app.")
        self.scope = scope


class UnreachableError(PlatformError):
    """The request certainly had no effect, so it is safe to try again later."""


class UnconfirmedError(PlatformError):
    """The request may or may not have taken effect."""


class ThrottledError(PlatformError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"The platform asked for a pause of {seconds:g} s.")
        self.seconds = seconds


class ChatMovedError(PlatformError):
    def __init__(self, new_chat: str) -> None:
        super().__init__(f"The chat is now {new_chat}.")
        self.new_chat = new_chat


class DeclinedError(WeekloopError):
    """A person asked for something that cannot be done. The text is for them, in their team's language."""


class StorageError(WeekloopError):
    """The database is locked, full or out of reach.

    The transaction was rolled back, unless it was the reply to PostgreSQL's COMMIT that was lost.
    """


def cause_to_show(error: BaseException) -> str:
    """The text of one of these errors. Of any other only its type, since its text may hold a token or chat."""
    return str(error) if isinstance(error, WeekloopError) else type(error).__name__
