"""The bot on a real database, with a fake platform, job queue and clock. Tests get it as the `team` fixture.

    def test_an_owner_closes_a_promise(team):
        team.say(TOM, "I'll book the venue by Friday.")
        team.press(team.digest(), "Approve all", ANA)
        assert "Marked as done" in team.ask(TOM, "done T-1").text
        assert team.todo("T-1").status == "done"

The team is that of sample_team.py, and the clock starts on Monday 9 March 2026 at 09:00 UTC. Accounts and chats are
given by id. A chat defaults to the first watched one; an account's own id stands for its direct messages.

    Setting up      configure, configure_person, serve, meet, restart, start_model
    In chat         say, upload, edit_message, redeliver, ask, digest, press, react
    Time            wait, wait_until, follow, reminders_until; `now` is the clock; `pace` passes before each message
    At a terminal   draft, review, approve, release
    Shortcuts       add_todo, propose, dispatch
    Looking         posts, posts_in, todo, ledger, stored, sections, section, dispatches, memories, recall, trace, read
    Underneath      app, db, transaction, inbox, platform, jobs, run_jobs, model

Whatever is done in chat, and every wait, runs the jobs that are due before it returns, with all the steps that
WORKFLOWS gives them. To look in between, use `with team.jobs.held(Job.THINK):` and then `team.run_jobs()`. The periodic
tasks, such as `schedule.tick(team.app)`, run only when a test calls them.

For the real engine and the real SDKs, use the `stage` fixture of tests/live.
"""

from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from itertools import count

import pytest

from bot.wiring import wired
from config.settings import Settings
from domain.changes import Change
from domain.deliveries import Purpose
from domain.events import Attachment, Chat, Event, Modality, platform_of
from domain.people import Person
from domain.platforms import Heard, Press, ReactionUpdate
from domain.reactions import Reaction
from domain.todos import Todo, todo_id
from pipelines.cards.digest import sections
from pipelines.core import team_memory
from pipelines.core.app import TERMINAL
from pipelines.core.digest_request import DigestRequest
from pipelines.core.jobs import Job
from pipelines.digest import background_reading, review, schedule
from pipelines.inbox.team_inbox import TeamInbox
from pipelines.reminders.reminding import remind_owners
from pipelines.runtime.workflows import run_inline
from pipelines.todos import ledger, proposing
from storage import chats, deliveries, proposals, runs, todos, traces
from tests.support.changes import ScriptedExtractor
from tests.support.fake_platform import FakePlatform
from tests.support.job_queue import JobQueue
from tests.support.model.server import ModelServer
from tests.support.sample_team import CHAT_NAMES, MONDAY, TEAM
from tests.support.settings import as_settings


class Killed(BaseException):
    """Ends a job as a dying process does: nothing in the bot catches it, so only what was committed is left."""


@pytest.fixture
def team(database_url):
    with closing(Harness(database_url)) as harness:
        yield harness


class Harness:
    def __init__(self, database_url, config=TEAM, chat_names=CHAT_NAMES, now=MONDAY):
        self.now, self.pace = now, timedelta(minutes=1)
        self.platform, self.jobs, self.model = FakePlatform(), JobQueue(lambda: self.now), None
        self.posts = self.platform.posts
        self.names = dict(chat_names)  # what the platform calls a chat or an account
        self.heard = {}  # what the platform reported, by message id
        self.variables = {}  # settings that outlast a restart, such as a tracker's token
        self._url, self._numbers, self._resources = database_url, count(1), ExitStack()
        self.restart()
        self.serve(config)
        with self.db.write() as session:
            for chat, name in chat_names.items():
                chats.save(session, config.name, Chat(chat, name))

    def close(self):
        self._resources.close()

    # Setting up

    def restart(self, **settings):
        """Start the bot again with these settings. The database, the queue and the chats stay as they are."""
        model = as_settings(self.model.env) if self.model else {}
        self.app, _ = self._resources.enter_context(wired(self._url, Settings(**model | self.variables | settings)))
        self.app.jobs, self.app.clock = self.jobs, lambda: self.now
        self.app.platforms = {"slack": self.platform, "telegram": self.platform}
        self.db, self.inbox = self.app.db, TeamInbox(self.app)

    def start_model(self, *, window=16_384, tools=True, **settings):
        """Restart with a scripted model, which is then `self.model`. Give its replies to `ask` and `press`."""
        self.model = self._resources.enter_context(ModelServer(window=window, tools=tools))
        self.restart(**settings)

    def serve(self, *teams):
        """Replace the config. The first of these teams is the one that the other methods are about."""
        self.config = teams[0]
        schedule.register_teams(self.app, teams)

    def configure(self, **fields):
        self.serve(replace(self.config, **fields))

    def configure_person(self, account, **fields):
        self.configure(people=tuple(replace(p, **fields) if account in p.accounts else p for p in self.config.people))

    def meet(self, chat, name, members):
        """The platform lists a chat's members, given as names by account."""
        self.names |= {chat: name, **members}
        self.inbox.meet(Chat(chat, name), [Person((account,), name) for account, name in members.items()])

    # In chat

    def say(self, sender, text, **options):
        """Post a message and return its Event.

        The options are `chat`, any field of Event, Heard's `request` and `parent`, and `shared`, which has an author
        and words for each forwarded message.
        """
        self.wait(self.pace)
        return self._report(sender, text, **options)

    def upload(self, sender, content, *, name="notes.txt", mime="text/plain", **options):
        """Post a file of this text or these bytes."""
        file = Attachment(f"F{next(self._numbers)}", Modality.FILE, name, mime, source="platform")
        self.platform.files[file.id] = content.encode() if isinstance(content, str) else content
        return self.say(sender, "", attachments=(file,), **options)

    def edit_message(self, event, text):
        self.wait(self.pace)
        return self.redeliver(event, text=text, edited=self.now)

    def redeliver(self, event, **fields):
        """The platform reports a message again, with these fields changed."""
        heard = replace(self.heard[event.message], event=replace(event, **fields))
        self.inbox.hear([heard])
        self.run_jobs()
        return heard.event

    def ask(self, sender, text, *model_replies, chat=None, under=None, **options):
        """Mention the bot, or merely reply `under` one of its posts. Return its first new post there, or None."""
        self._script(model_replies)
        self.wait(self.pace)
        before = len(self.posts)
        if under:
            event = self._report(sender, text, chat=chat or under.chat, request=text, reply_to=under.id, **options)
        else:
            event = self._report(sender, f"@weekloop {text}", chat=chat, request=text, **options)
        return next((post for post in self.posts[before:] if post.chat == event.chat), None)

    def digest(self, *changes, notes=(), suggestions=()):
        """An approver asks for a digest; return its post. Given any arguments, the extractor finds just those."""
        extractor, self.app.extractor = self.app.extractor, self._extractor(changes, notes, suggestions)
        post = self.ask(self.config.approvers[0], "digest", chat=self.config.review)
        self.app.extractor = extractor
        return post

    def press(self, post, label, account, *model_replies, todo=None, values=None):
        """Press the first button with this label, or that of `todo` (T-3, P-1). `values` submit its form.

        Return the notice.
        """
        self._script(model_replies)
        actions = [b.action for b in post.card.buttons if b.label == label]
        actions = [action for action in actions if todo in (None, todo_id(action.todo), action.value)]
        assert actions, f"No such button among {post.labels} in:\n{post.text}"
        opens_forms = platform_of(post.chat) == "slack"
        outcome = self.inbox.press(Press(actions[0].encode(), account, post.chat, post.id, values, opens_forms))
        self.run_jobs()
        return outcome.notice

    def react(self, target, account, stamp="1", *, emoji="✅", remove=False):
        """React to a post or an Event. The same `stamp` makes it the same reaction, reported again."""
        message = target.message if isinstance(target, Event) else target.id
        change = {"removed" if remove else "added": (Reaction(account, emoji, self.now),)}
        ReactionUpdate(target.chat, message, self.now, **change).report_live(self.inbox, stamp)
        self.run_jobs()

    # Time

    def run_jobs(self):
        self.jobs.run_due(self.app)

    def wait(self, span=timedelta(), **more):
        """Let time pass, as in `wait(days=2)`. Each delayed job runs at its own moment."""
        end = self.now + span + timedelta(**more)
        self.run_jobs()
        while self.now < end:
            self.now = min(self.jobs.next_due() or end, end)
            self.run_jobs()

    def wait_until(self, day, hour=9):
        moment = datetime.combine(day, time(hour), UTC)
        assert moment >= self.now, f"It is {self.now} already"
        self.wait(moment - self.now)

    def follow(self, **span):
        """Let time pass, and run the periodic task that reads new messages into the draft. Return the new posts."""
        before = len(self.posts)
        self.wait(**span)
        background_reading.tick(self.app)
        self.run_jobs()
        return self.posts[before:]

    def reminders_until(self, day):
        """Check for reminders each hour before that day. Return the new posts by UTC hour, as in "Thu 12 09"."""
        found = {}
        while (hour := self.now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)).date() < day:
            self.wait(hour - self.now)
            before = len(self.posts)
            remind_owners(self.app)
            self.run_jobs()
            if new := self.posts[before:]:
                found[f"{self.now:%a %d %H}"] = new
        return found

    # At a terminal, where nothing is posted and dispatches are only previewed

    def draft(self, *changes, notes=(), suggestions=(), until=None):
        """Digest what is stored and return the Proposal. Changes, notes and suggestions are given as to `digest`."""
        request = DigestRequest(f"run:{next(self._numbers)}", live=False, until=until)
        app = replace(self.app, platforms={}, extractor=self._extractor(changes, notes, suggestions))
        run_inline(app, Job.DIGEST, self.config.name, request.encode())
        return self.read(runs.result, request.key)[0]

    def review(self, operation, proposal, *arguments):
        """Apply a function of pipelines.digest.review to this revision of a proposal, and return the next."""
        with self.transaction() as tx:
            return operation(tx, review.require_current(tx, proposal.id, proposal.revision), *arguments, TERMINAL)

    def approve(self, proposal):
        return self.release(self.review(review.approve, proposal))

    def release(self, proposal):
        run_inline(self.app, Job.RELEASE, self.config.name)
        return self.stored(proposal)

    # Shortcuts to a state

    def add_todo(self, title, owner, *, chat=None, **fields):
        """Put a todo straight into the ledger. It has been sent nowhere."""
        with self.transaction() as tx:
            todo = Todo(title, chat or self.config.watch[0], self.now, tx.next_todo_id(), owner, **fields)
            return ledger.commit(tx, [Change(None, todo)], self.config.approvers[0])[todo.id]

    def propose(self, *new, chat=None):
        """Put todos, each a title, an owner and a date, before the approvers. Return the post that asks them."""
        chat = chat or self.config.watch[0]
        with self.transaction() as tx:
            drafts = [Todo(title, chat, self.now, tx.next_todo_id(), owner, due) for title, owner, due in new]
            proposing.propose_changes(tx, [Change(None, todo) for todo in drafts], self.config.approvers[0])
        self.run_jobs()
        return self.posts_in(self.config.review)[-1]

    def dispatch(self, *new, chat=None):
        """Propose todos and approve them. Return the last post to an owner."""
        self.press(self.propose(*new, chat=chat), "Approve all", self.config.approvers[0])
        return [post for post in self.posts if "Your todos" in post.text][-1]

    # Looking

    def transaction(self, *, write=True):
        return self.app.transaction(self.config.name, write=write)

    def read(self, query, *arguments):
        """Call a function of `storage` with a session."""
        with self.db.read() as session:
            return query(session, *arguments)

    def posts_in(self, chat):
        return [post for post in self.posts if post.chat == chat]

    def todo(self, todo_id):
        return self.read(todos.get, self.config.name, todo_id)

    def ledger(self):
        return {todo.id: todo for todo in self.read(todos.every, self.config.name)}

    def stored(self, proposal):
        """The proposal as it is now."""
        return self.read(proposals.get, proposal.id)

    def sections(self, proposal):
        """The name of each section of the digest, with the ids that it lists."""
        return {name: [block.text.split()[0] for block in blocks] for name, blocks in self._blocks(proposal).items()}

    def section(self, proposal, name):
        return self._blocks(proposal).get(name, ())

    def dispatches(self, proposal):
        return self.read(deliveries.of_proposal, proposal.id, Purpose.DISPATCH)

    def memories(self):
        with self.transaction(write=False) as tx:
            return [memory.text for memory in team_memory.remembered(tx)]

    def recall(self, query, limit=5):
        with self.transaction(write=False) as tx:
            return team_memory.recall(tx, query, limit)

    def trace(self):
        """The root step of the latest run."""
        return self.read(traces.latest, self.config.name, 1)[0].root

    def _report(self, sender, text, *, chat=None, request=None, parent=None, shared=(), **fields):
        chat, number = chat or self.config.watch[0], str(next(self._numbers))
        event = replace(Event(chat, number, sender, self.now, text, link=_link(chat, number)), **fields)
        parts = tuple(
            replace(event, part=f"shared-{at}", speaker=author, text=words, forwarded=True, forwarded_by=sender)
            for at, (author, words) in enumerate(shared, 1)
        )
        place = Chat(chat, self.names.get(chat, "chat"), private=chat == sender, direct=chat == sender)
        people = (Person((sender,), self.names[sender]),) if sender in self.names else ()
        self.heard[event.message] = Heard(place, event, sender, people, request, parent, parts)
        return self.redeliver(event)

    def _blocks(self, proposal):
        with self.transaction(write=False) as tx:
            return {section.name: section.blocks for section in sections(tx.view, proposal)}

    def _extractor(self, *found):
        return (lambda _: ScriptedExtractor(*found)) if any(found) else self.app.extractor

    def _script(self, model_replies):
        if model_replies:
            self.model.queue(*model_replies)


def _link(chat, message):
    """Telegram's direct chats and basic groups have no links."""
    if platform_of(chat) != "telegram" or chat.startswith("telegram:-100"):
        return f"https://chat.example/{message}"
    return None
