"""An invented team that promises, reviews and answers alerts, going only by what its chats show."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from math import inf

from domain.actions import Action

VERBS = ("send", "review", "update", "print", "sign", "translate", "check", "draft")
THINGS = ("invoice", "contract", "brochure", "budget", "manual", "quote", "roster", "survey", "permit", "report")
TODO = re.compile(r"\bT-\d+")
ITEM = re.compile(r"^T-\d+", re.MULTILINE)  # a dispatch also names the successor of a todo that is done
FAR_OFF, PRESSING = timedelta(days=300), timedelta(days=2)
APPROVING = ("Approve all", "Confirm")
ON_SCREEN = 15  # posts; nobody scrolls further back


@dataclass(frozen=True)
class Approval:
    """An approver's press of Approve all or Confirm, whether or not it reached the bot."""

    account: str
    action: Action
    card: str
    number: int  # presses are counted, to tell which came before a todo was sent


def _is_dispatch(post):
    return post.text.startswith("Your todos")


class People:
    """Two approvers, an owner with a group of her own, and an owner who likes to press what he may not.

    A third approver, the deputy, presses only while the database is down.
    """

    def __init__(self, platform, names, chance, pressers, uses_drafts):
        self.uses_drafts = uses_drafts
        self.platform, self.server, self._chance, self._pressers = platform, platform.server, chance, pressers
        self.name, self._names = platform.name, {self.server.add_user(name): name for name in names}
        *self.approvers, self.owner, self.non_approver, self.deputy = self._names
        self.watched, self.review, self.group = map(self.server.add_chat, ("launch", "review", "finance"))
        self.said, self.promises, self.approvals = [], [], []
        self.turned_down, self.deputy_pressed = [], set()  # approvals that were not saved, and the deputy's buttons
        self.file_requests = []
        self.asker, self.tracker, self.tracker_accounts = None, None, {}
        self._screens, self._seen = {}, set()  # each chat's latest posts in this round, and all that were ever there
        self._lines, self._first_sent = {}, {}  # by todo: its line in a dispatch, and how many approvals came before
        self._approval_numbers = 0
        self._special = set()  # the work of a group, and that which is due soon
        self.ticks = set()  # each todo with an account that pressed its Done

        self.reports = {}  # by todo: the message that reported it as finished, and the latest delivery by then
        self._pressing = []  # the work that was promised for soon, and has not been reported
        self.resent = defaultdict(set)  # by delivery, the attempts that were sent again; not of dispatches
        self.tally = Counter()
        self._numbers = count(101)
        self._waiting_until = {}  # by what was pressed or asked for: the round until which it is waited for
        self._round, self._digest_at = 0, None

    def config(self):
        ids = {account: name.split()[0].lower() for account, name in self._names.items()}
        people = "".join(
            f'[[person]]\nid = "{ids[each]}"\nname = "{self._names[each]}"\naccounts = {self._accounts(each)}\n'
            for each in (*self.approvers, self.deputy, self.owner)
        )
        approvers = [ids[each] for each in (*self.approvers, self.deputy)]
        return (
            f'[[team]]\nname = "{self.name}"\ndigest = "fri 16:00"\nwatch = ["{self.watched}"]\n'
            'working_hours = "mon-sun 00:00-23:59"\n'
            f'review = "{self.review}"\napprovers = {approvers}\n'
            f'{self.tracker.config() if self.tracker else ""}{people}group = "{self.group}"\n'
        )

    def _accounts(self, account):
        return [account, *filter(None, [self.tracker_accounts.get(account)])]

    def is_plain_work(self, title):
        """Whether it may be closed or moved at will, without upsetting what is checked of ticks and reminders."""
        return title.lower() not in self._special

    def command(self, text):
        self.server.mention(self.review, self.approvers[0], text)

    def latest(self, chat):
        if chat not in self._screens:
            self._screens[chat] = self.server.posts(chat, ON_SCREEN)
        return self._screens[chat]

    def latest_dispatches(self):
        return list(filter(_is_dispatch, (*self.latest(self.group), *self.latest(self.watched))))

    def _read_dispatches(self):
        """Note the todos that were sent since the last look."""
        for chat in (self.group, self.watched):
            last = 1
            while len(posts := self.server.posts(chat, last)) == last and (chat, posts[0].id) not in self._seen:
                last *= 4
            self._seen.update((chat, post.id) for post in posts)
            for line in (line for post in filter(_is_dispatch, posts) for line in post.text.splitlines()):
                if item := ITEM.match(line):
                    self._lines.setdefault(item[0], line.lower())
                    self._first_sent.setdefault(item[0], self._approval_numbers)

    def approval_of(self, card, account):
        self._read_dispatches()
        self._approval_numbers += 1
        action = next(each for each in self.platform.actions(card) if each.verb in ("approve", "confirm"))
        return Approval(account, action, card.text, self._approval_numbers)

    def approved(self, naming=""):
        """The todos that were on a card with these words when an approver pressed it, and had not been sent by then."""
        firsts, paged = defaultdict(lambda: inf), []
        for press in (press for press in self.approvals if naming in press.card):
            lines = {item[0]: line for line in reversed(press.card.splitlines()) if (item := ITEM.match(line))}
            paged += [(press.number, lines)] * ("Page 1" in press.card)
            for todo in (todo for todo, line in lines.items() if not line.endswith("dropped")):
                firsts[todo] = min(firsts[todo], press.number)

        def is_approved(todo):
            sent = self._first_sent.get(todo, self._approval_numbers)
            return firsts[todo] <= sent or any(number <= sent and todo not in lines for number, lines in paged)

        return is_approved

    def card_for_deputy(self):
        """A card that waits for an approver."""
        cards = [*self.server.posts(self.watched, 3), *self.server.posts(self.review, 3)]
        for card in reversed(cards):
            actions = [each for each in self.platform.actions(card) if each.verb in ("approve", "confirm")]
            if actions and self.deputy_pressed.isdisjoint(actions) and set(APPROVING) & set(card.buttons):
                return card
        return None

    def resent_times(self, delivery):
        return len(self.resent.get(delivery.id, ()))

    def sent(self):
        """How often each todo was sent to any one chat. A group's todo goes to two."""
        by_chat = (filter(_is_dispatch, self.server.posts(chat)) for chat in (self.group, self.watched))
        one, other = (Counter(todo for post in posts for todo in ITEM.findall(post.text)) for posts in by_chat)
        return one | other

    def respond(self):
        """The first part of a round: press the buttons that wait."""
        self._round += 1
        self._screens.clear()
        posts = self.latest(self.review)
        for alert in (post for post in posts if "Send again" in post.buttons):
            self._answer(alert)
        for card in (post for post in self.latest(self.watched) if "Confirm" in post.buttons):
            actions = self.platform.actions(card)
            if any(each.verb == "confirm" for each in actions) and self.is_time(actions[0]):
                self._confirm(card)
        last = next((post for post in reversed(posts[-6:]) if "Approve all" in post.buttons), None)
        if last and self.is_time(self.platform.actions(last)[-1]):
            self._decide(last)
        if self.asker:
            self.asker.respond()

    def act(self):
        """The rest of a round: start something new."""
        if self.is_time("ticking", 3):
            self._tick()
        if self.is_time("dictation", 40):
            self.dictate()
        if self.is_time("digest", 15):
            self.promise()
            self.promise(self._chance.choice((FAR_OFF, PRESSING)) if self.uses_drafts else FAR_OFF)
            if self.is_time("everyone", 60):
                self.ask_everyone()
            # A late request finds a draft.
            self._digest_at = self._round + (self._chance.choice((0, 0, 12)) if self.uses_drafts else 0)
        elif self._chance.random() < 0.2:
            self._chance.choice((self._chat, self._ask, self._finish, self.ask_for_file))()
        if self._digest_at is not None and self._digest_at <= self._round:
            self._digest_at = None
            self.ask_for_digest()
        for other in filter(None, (self.tracker, self.asker)):
            other.act()

    def promise(self, within=FAR_OFF):
        chance, due = self._chance, datetime.now(UTC) + within
        work = f"{chance.choice(VERBS)} {chance.choice(THINGS)} {next(self._numbers)}"
        owner = chance.choice((self.owner, self.non_approver))
        rule = ", every week" if within == FAR_OFF and chance.random() < 0.2 else ""
        self.promises.append(self._say(owner, f"I'll {work} by {due:%F}{rule}"))
        if within == PRESSING:
            self._pressing.append((work, owner))
            self._special.add(work)

    def report(self, latest_delivery):
        """While the bot is off, say that some pressing work is finished. Its reminder must then not come."""
        self._read_dispatches()
        sent = {line.partition(" ")[2]: todo for todo, line in self._lines.items()} if self._pressing else {}
        for work, owner in [each for each in self._pressing if each[0] in sent]:
            self._pressing.remove((work, owner))
            if self._chance.random() < 0.7:
                self.reports[sent[work]] = self._say(owner, f"finished {work}"), latest_delivery

    def ask_everyone(self):
        work, due = f"sign {self._chance.choice(THINGS)} {next(self._numbers)}", datetime.now(UTC) + FAR_OFF
        self._special.add(work)
        self.promises.append(self._say(self.approvers[0], f"Everyone please {work} by {due:%F}"))

    def dictate(self):
        """An approver adds a todo in the watched chat, to be confirmed there."""
        chance, due = self._chance, datetime.now(UTC) + FAR_OFF
        work = f"{chance.choice(VERBS)} {chance.choice(THINGS)} {next(self._numbers)}"
        text = f"add todo: {self._names[self.owner]} to {work} by {due:%F}"
        self.said.append(self.server.mention(self.watched, chance.choice(self.approvers), text))

    def ask_for_digest(self):
        self.command("digest")

    def ask_for_file(self):
        kind = self._chance.choice(("report", "spreadsheet"))
        self.file_requests.append(self.server.mention(self.review, self.approvers[0], kind))

    def is_time(self, what, rounds=6):
        if self._waiting_until.get(what, 0) > self._round:
            return False
        self._waiting_until[what] = self._round + rounds
        return True

    def press_again_soon(self):
        """For after a restart: whoever finds a button still there does not wait long."""
        self._waiting_until = {
            what: until for what, until in self._waiting_until.items() if not isinstance(what, Action)
        }

    def _say(self, account, text):
        self.said.append(self.server.say(self.watched, account, text))
        return self.said[-1]

    def _chat(self):
        self._say(self.non_approver, f"nice photo {next(self._numbers)}")

    def _ask(self):
        self.said.append(self.server.mention(self.watched, self.owner, self._chance.choice(("id", "team", "recap"))))

    def _finish(self):
        if unfinished := [post for post in self.latest(self.group)[-3:] if "Done" in post.buttons]:
            self.ticks |= {(todo, self.owner) for todo in TODO.findall(unfinished[0].text)}
            self.press(unfinished[0], ("Done", self.owner))

    def _tick(self):
        """Members race each other to tick a group's todo, and some press twice."""
        cards = [(post, each) for post in self.latest_dispatches() for each in self.platform.actions(post)]
        if shared := [(post, f"T-{action.todo}") for post, action in cards if action.verb == "close_all"]:
            post, todo = self._chance.choice(shared)
            for account in self._chance.choices((self.owner, self.non_approver), k=2):
                self.ticks.add((todo, account))
                self._pressers.submit(self.platform.press, post, "Done", account, todo)

    def _decide(self, card):
        one, other = self._chance.sample(self.approvers, 2)
        ways = {
            (("Approve all", one),): 2,
            (("Approve all", one), ("Approve all", other), ("Approve all", one)): 3,
            (("Approve all", one), ("Reject all", other)): 1,
            (("Reject all", other), ("Approve all", one)): 1,
            (("Approve all", self.non_approver),): 2,
        }
        if "Drop" in card.buttons:
            ways[("Drop", other), ("Approve all", one)] = 2
        if "Drop" in card.buttons and self._chance.random() < 0.2:  # a typed drop races the press
            self.server.say(self.review, other, f"drop {TODO.findall(card.text)[0].removeprefix('T-')}", card.id)
            self.tally["typed corrections"] += 1
        self.press(card, *self._chance.choices(list(ways), list(ways.values()))[0])

    def _confirm(self, card):
        one, other = self._chance.sample(self.approvers, 2)
        ways = {
            (("Confirm", one),): 2,
            (("Confirm", one), ("Confirm", other), ("Confirm", one)): 2,
            (("Confirm", one), ("Cancel", other)): 1,
            (("Confirm", self.non_approver),): 2,
        }
        self.press(card, *self._chance.choices(list(ways), list(ways.values()))[0])

    def _answer(self, alert):
        """They look before they answer, so a second copy in an owner's group is never their doing."""
        action = self.platform.actions(alert)[-1]
        if action.subject % 4 == 0 or not self.is_time(action):  # some are never answered
            return
        listed = TODO.findall(alert.text)
        self._read_dispatches()
        # Each is looked for, since a group's todo may have reached its other chat.
        label = "It arrived" if listed and all(todo in self._first_sent for todo in listed) else "Send again"
        if not listed and "It arrived" in alert.buttons:
            self.resent[action.subject].add(action.revision)
        self.press(alert, *((label, approver) for approver in self.approvers))

    def press(self, post, *presses):
        self.tally["racing presses"] += len(presses) > 1
        for label, account in presses:
            is_proposal = any(each.verb in ("approve", "confirm") for each in self.platform.actions(post))
            if is_proposal and label in APPROVING and account in self.approvers:
                self.approvals.append(self.approval_of(post, account))
        for label, account in presses:
            self._pressers.submit(self.platform.press, post, label, account)
