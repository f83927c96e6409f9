"""A drill aimed at the mornings on which reminders are due, in teams with a daily digest and direct messages.

Each such morning has one kill. One owner takes direct messages, one refuses them, and one says that he is away.
"""

import re
from collections import Counter
from datetime import UTC, datetime, timedelta

from domain.deliveries import DeliveryState, Purpose
from storage import deliveries
from tests.drill.drill import TIMEOUT, Drill, _within
from tests.drill.verdict import Verdict

CALLS = {  # the chat of a post, and whether it takes effect before the kill
    "direct-accepted": ("owner", True),
    "direct-on-its-way": ("owner", False),
    "notice-accepted": ("review", True),
    "notice-on-its-way": ("review", False),
}
COMMITS = {
    f"{side}-{name}": (table, side, 0)
    for name, table in (("absence", "absences"), ("reminding", "reminders"), ("notice", "absence_notices"))
    for side in ("before", "after")
}
MOMENTS = (*CALLS, *COMMITS)
DAYS_APART = 3
WORK = re.compile(r"(?i)send (?:invoice|budget|survey) \d+")


class ReminderDrill(Drill):
    @staticmethod
    def config_of(team):
        settings = 'digest = "daily 08:00"\nreminders = "direct"\nworking_hours = "mon-sun 00:00-23:59"'
        settings += '\ncountry = "none"'  # or those whose Slack profile has a zone would keep Easter
        return re.sub("working_hours = .*", "", team.config()).replace('digest = "fri 16:00"', settings)

    def run(self, kills, _weeks, moments, _rounds, _goes_on):
        self._dispatch(kills)
        self._pass(timedelta(days=DAYS_APART - 1))
        breaches = []
        for morning in range(kills):
            before = {team: self._posts(team) for team in self._teams}
            self._morning(moments[morning % len(moments)], self._teams[morning // len(moments) % 2])
            for team in self._teams:
                new = [(chat, post) for key, (chat, post) in self._posts(team).items() if key not in before[team]]
                breaches += [f"{what} on {team.name}, morning {morning}" for what in self._judge(team, morning, new)]
            self._pass(timedelta(days=DAYS_APART))
        with self._database.read() as session:
            return breaches + [breach for team in self._teams for breach in Verdict(session, team).breaches()]

    def _dispatch(self, mornings):
        """Give each of the three a todo for the day after each morning."""
        for team in self._teams:
            team.server.say(team.owner, team.owner, "remind me privately")
            for morning in range(mornings):
                due = datetime.now(UTC) + timedelta(days=DAYS_APART * (morning + 1))
                for account, work in self._work(team, morning).items():
                    team.server.say(team.watched, account, f"I'll {work} by {due:%F}")
        self._start()
        for team in self._teams:
            team.ask_for_digest()
        self._rest()
        for team in self._teams:
            team.press(team.server.posts(team.review)[-1], ("Approve all", team.approvers[0]))
        _within(TIMEOUT, lambda: all(team.sent().total() == 3 * mornings for team in self._teams), 0.05)
        self._rest()
        self._kill()

    def _morning(self, moment, aimed_at):
        """A run that ends at the moment, one that recovers, and one for what follows a refusal."""
        for team in self._teams:
            team.server.say(team.watched, team.approvers[1], "I'm out today and tomorrow")
        traps = [lambda: not self._bot.is_alive]
        if moment in CALLS:
            chat, accepted = CALLS[moment]
            traps.append(aimed_at.platform.hang("post", getattr(aimed_at, chat), accepted=accepted))
        self._refuse_direct_messages()
        self._bot.start(COMMITS.get(moment))
        self.kills[moment if _within(TIMEOUT / 4, lambda: any(trap() for trap in traps), 0.01) else "random"] += 1
        self._kill()
        for _ in range(2):
            self._pass(timedelta(minutes=2))
            self._refuse_direct_messages()
            self._start()
            self._rest()
            self._kill()

    def _judge(self, team, morning, new):
        work = self._work(team, morning)
        reminders = [(chat, post.text.lower()) for chat, post in new if "a reminder" in post.text]
        notices = [post.text.lower() for _, post in new if post.text.startswith("Due while")]
        told = Counter(title for _, text in reminders for title in WORK.findall(text))
        yield from (f"duplicate: {times} reminders of {title}" for title, times in told.items() if times > 1)
        yield from (f"reminded while away: {title}" for title in told if "survey" in title)
        for account, chat in ((team.owner, team.owner), (team.non_approver, team.watched)):
            if any(where == chat and work[account] in text for where, text in reminders):
                self.tally["direct reminders" if chat == account else "reminders in the group after a refusal"] += 1
            elif not self._is_uncertain(team, Purpose.REMINDER, work[account]):
                yield f"lost reminder: {work[account]}"
        heard = sum(work[team.approvers[1]] in text for text in notices)
        self.tally["notices of an absent owner's work"] += heard
        if heard > 1 or not (heard or self._is_uncertain(team, Purpose.NOTICE, work[team.approvers[1]])):
            yield f"the approvers heard {heard} times of {work[team.approvers[1]]}"
        # Nothing is to be decided, so only a morning after the end of a week may bring a digest.
        digests = sum("Weekloop digest" in post.text or "This week" in post.text for _, post in new)
        if digests > (datetime.now(UTC).weekday() in (6, *range(DAYS_APART - 1))):
            yield f"{digests} digests with nothing to decide"

    def _is_uncertain(self, team, purpose, work):
        with self._database.read() as session:
            doubtful = deliveries.in_state(session, team.name, DeliveryState.UNCERTAIN)
        return any(each.purpose is purpose and work in each.card.text.lower() for each in doubtful)

    def _refuse_direct_messages(self):
        for team in self._teams:
            team.platform.refuse(team.non_approver)

    def _start(self):
        self._bot.start()
        self._await_start(lambda: not self._bot.is_alive)

    def _rest(self):
        _within(TIMEOUT, lambda: all(self._is_at_rest() for _ in range(3)), 0)

    @staticmethod
    def _work(team, morning):
        things = {team.owner: "invoice", team.non_approver: "budget", team.approvers[1]: "survey"}
        return {account: f"send {thing} {101 + morning}" for account, thing in things.items()}

    @staticmethod
    def _posts(team):
        chats = (team.watched, team.review, team.group, team.owner, team.non_approver, team.approvers[1])
        return {(chat, post.id): (chat, post) for chat in chats for post in team.server.posts(chat)}
