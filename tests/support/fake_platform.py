"""A chat platform in memory, for tests that are not about Slack or Telegram themselves."""

from dataclasses import dataclass, replace

from domain.cards import Card
from domain.files import File


@dataclass
class Post:
    """A message of the bot. It changes when the bot edits it."""

    chat: str
    id: str
    card: Card
    key: str = ""
    file: File | None = None
    topic: str | None = None

    @property
    def text(self):
        return self.card.text

    @property
    def labels(self):
        return [button.label for button in self.card.buttons]

    @property
    def spans(self):
        return [span for block in self.card.blocks for line in block.lines for span in line]

    @property
    def links(self):
        return {span.url for span in self.spans if span.url}

    def snapshot(self):
        """A copy that later edits do not reach, as on a phone that is offline."""
        return replace(self)


class FakePlatform:
    """Implements `domain.platforms.Platform`. It has no history to pull and knows no chat's name."""

    def __init__(self):
        self.posts = []
        self.files = {}  # the bytes of each attachment, by its id

    def post(self, address, card, key):
        assert card.fits
        self.posts.append(Post(address.chat, f"bot-{len(self.posts) + 1}", card, key, topic=address.topic))
        return self.posts[-1].id

    def upload(self, address, caption, key, file):
        message = self.post(address, caption, key)
        self.posts[-1].file = file
        return message

    def edit(self, address, message, card):
        assert card.fits
        next(post for post in self.posts if post.id == message).card = card

    def find(self, address, key, since):
        return next((post.id for post in self.posts if (post.chat, post.key) == (address.chat, key)), None)

    def download(self, attachment, target, max_bytes):
        target.write_bytes(self.files[attachment.id])

    def describe(self, chat):
        return None

    def pull(self, inbox, chat):
        pass
