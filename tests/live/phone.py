"""What one person does on either platform: press buttons, reply, and fill in a modal or answer a form's questions."""

from tests.live.steps import wait_until_idle

PATIENCE = 60
TYPING = 3  # taps: Reply, the text box and Send


class Phone:
    def __init__(self, stage, account, server=None):
        self.stage, self.account, self.server = stage, account, server or stage.server
        self.has_modals = account.startswith("slack:")

    def tap(self, post, label, tag=None):
        """Press a button that changes its card, and return the card once it has."""
        before = self.now(post)
        self.press_without_waiting(before, label, tag)
        self.stage.wait_for(lambda: self.now(post).text != before.text)
        wait_until_idle(self.stage)
        return self.now(post)

    def press(self, post, label, tag=None):
        """Press a button as it stood in `post`, and return what only the presser is shown."""
        return self.server.press(post, label, self.account, tag, wait=PATIENCE)

    def forge(self, post, data):
        if self.has_modals:
            return self.server.press(post, post.buttons[0], self.account, data=data, wait=PATIENCE)
        return self.server.press_data(post, data, self.account)

    def press_without_waiting(self, post, label, tag=None):
        """Press without waiting for anything to come of it."""
        return self.server.press(post, label, self.account, tag, wait=0)

    def fill(self, post, label, tag, answers):
        """Open a button's form and answer its fields, each named by its label. Return the card that was pressed."""
        self.press(self.now(post), label, tag)
        if self.has_modals:
            self.server.submit(self.account, answers, wait=PATIENCE)
        else:
            wait_until_idle(self.stage)
            prompt = [other for other in self.server.posts(post.chat) if other.reply_to == post.id and _asks(other)][-1]
            for field, answer in answers.items():
                self._answer(self.now(prompt), field, answer)
                prompt = self.server.posts(post.chat)[-1] if prompt.asks else prompt
        wait_until_idle(self.stage)
        return self.now(post)

    def reply(self, post, text):
        """Type a reply to a message of the bot, and return the last message in that chat once the bot has acted."""
        before = self.server.posts(post.chat)
        self.server.say(post.chat, self.account, text, post.id)
        self.stage.wait_for(lambda: self.server.posts(post.chat) != before)
        wait_until_idle(self.stage)
        return self.server.posts(post.chat)[-1]

    def now(self, post):
        return next(other for other in self.server.posts(post.chat) if other.id == post.id)

    def _answer(self, prompt, field, answer):
        if field in prompt.buttons:
            prompt = self.tap(prompt, field)
        if answer in prompt.buttons:
            self.tap(prompt, answer)
        else:
            self.reply(prompt, answer)


class CountingPhone(Phone):
    taps = 0

    def press_without_waiting(self, post, label, tag=None):
        self.taps += 1
        return super().press_without_waiting(post, label, tag)

    def reply(self, post, text):
        self.taps += TYPING
        return super().reply(post, text)


def _asks(post):
    return (post.buttons or post.asks) and not post.text.startswith("✓")
