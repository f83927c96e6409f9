"""The error for a document, an image or a recording that cannot be read."""

from config.catalogue import Catalogue
from domain.errors import UnreadableError


class UnreadableFileError(UnreadableError):
    """Carries its reason as an entry of config/messages, so that a team is told in its own language."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values
        super().__init__(self.reason(Catalogue("en")))

    def reason(self, say: Catalogue) -> str:
        return say(self.key, **self.values)
