"""The application's shared parts, and the transaction on one team in which workflows read and write."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sqlmodel import Session

from agent.memory.aliases import with_aliases
from config.catalogue import Catalogue
from config.settings import Settings
from domain.absences import Absence
from domain.errors import DeclinedError
from domain.extraction import Extractor
from domain.files import File, FileKind
from domain.memories import Rule
from domain.models import Model
from domain.people import Roster
from domain.platforms import Address, Platform
from domain.teams import Team
from domain.todos import todo_id
from domain.trackers import Tracker
from pipelines.cards.view import View
from pipelines.core.directory import TeamDirectory, with_moves
from pipelines.core.jobs import Job, Jobs
from storage import absences, chats, memories, people, teams
from storage.audit import AuditRow
from storage.database import Database

if TYPE_CHECKING:
    from agent.perception.attachments import AttachmentReader

TERMINAL = "terminal"  # the actor at the command line, who has the database and so may do anything


@dataclass
class App:
    db: Database
    settings: Settings
    jobs: Jobs
    extractor: Callable[[str], Extractor]  # for a team
    make_file: Callable[["TeamTransaction", FileKind], File]
    model: Callable[[str], Model | None] = lambda _: None  # for a team; None unless one is named
    platforms: Mapping[str, Platform] = field(default_factory=dict)
    clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    announce: Callable[[str], None] = lambda _: None  # told of slow one-off work, such as fetching a model
    # None for a team without one. It sends no request, and raises TokenError if a token is not set.
    tracker: Callable[[Team], Tracker | None] = lambda _: None

    @cached_property
    def directory(self) -> TeamDirectory:
        return TeamDirectory(self.db)

    @cached_property
    def reader(self) -> "AttachmentReader":
        from agent.perception.attachments import AttachmentReader
        from agent.perception.speech import Transcriber

        return AttachmentReader(Transcriber(self.settings.weekloop_speech_model, lambda text: self.announce(text)))

    def release_speech_model(self) -> None:
        """Free the speech model's memory, unless it is in use."""
        if "reader" in vars(self):
            self.reader.transcriber.release()

    @contextmanager
    def transaction(self, team: str, *, write: bool = True) -> Iterator["TeamTransaction"]:
        """Open a transaction on one team. Writers of the same team take turns."""
        with self.db.write() if write else self.db.read() as session:
            yield TeamTransaction(session, teams.get(session, team, lock=write), self.jobs, self.clock())


class TeamTransaction:
    def __init__(self, session: Session, row: teams.TeamRow, jobs: Jobs, now: datetime) -> None:
        self.session, self.row, self.jobs, self.now = session, row, jobs, now
        self.moves = chats.moves(session)
        self.team = with_moves(row.settings, self.moves)
        self.say = Catalogue(self.team.language)

    @cached_property
    def roster(self) -> Roster:
        aliases = memories.unexpired(self.session, self.team.name, self.now, Rule.ALIAS)
        return with_aliases(people.roster(self.session, self.team), aliases)

    @cached_property
    def absences(self) -> Mapping[str, tuple[Absence, ...]]:
        """Who is, was or will be away, by Person.id."""
        return absences.by_person(self.session, self.team.name, self.roster)

    @cached_property
    def view(self) -> View:
        return View(self.team, self.roster, chats.of_team(self.session, self.team.name), self.say, self.now)

    def is_approver(self, account: str | None) -> bool:
        return account == TERMINAL or any(self.roster.same(account, approver) for approver in self.team.approvers)

    def require_approver(self, account: str) -> None:
        if not self.is_approver(account):
            raise self.decline("only_approvers")

    def require_identified(self, account: str | None) -> str:
        """Return the account, or decline for an anonymous admin, who has none."""
        if account is None:
            raise self.decline("anonymous")
        return account

    def resolve_chat(self, chat: str) -> str:
        """A chat's current id. A Telegram group gets a new one on becoming a supergroup."""
        return self.moves.get(chat, chat)

    @property
    def review_address(self) -> Address:
        """Where digests and all else for the approvers go. Only for a team that has a review chat."""
        return Address(self.team.review or "", topic=self.team.review_topic)

    def owner_address(self, owner: str, chat: str) -> Address:
        """Where in a chat to write to an owner: in their group's topic, if the chat is their group."""
        person = self.roster.get(owner)
        if person and person.group and self.resolve_chat(person.group) == self.resolve_chat(chat):
            return Address(chat, topic=person.group_topic)
        return Address(chat)

    def next_todo_id(self) -> str:
        self.row.last_todo += 1
        return todo_id(self.row.last_todo)

    def enqueue(self, job: Job, *ids: str, lane: str | None = None, key: str | None = None, delay: float = 0) -> None:
        """Queue a job if this transaction commits. Its lane is the team, unless a chat is given."""
        self.jobs.enqueue(self.session, job, self.team.name if lane is None else lane, *ids, key=key, delay=delay)

    def audit(self, actor: str, act: str, **details: Any) -> None:
        self.session.add(AuditRow(team=self.team.name, time=self.now, actor=actor, act=act, **details))

    def decline(self, key: str, /, **values: object) -> DeclinedError:
        return DeclinedError(self.say(key, **values))
