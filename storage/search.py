"""The full-text index of events: FTS5 on SQLite, GIN on PostgreSQL. A migration makes its table by hand.

It is given words, not text, so both databases find the same. A team and its chats are words too, which lets the
index itself narrow a search to what the asker may see.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import sqlalchemy as sa
from sqlmodel import Session, col, select

from domain.events import Event
from storage.batches import batched
from storage.events import IS_REACTION, PRESENT, PRESENT_STATES, UNWATCHED_STATES, EventRow, message_batches
from storage.requests import RequestRow

Tokenizer = Callable[[str], Iterable[str]]

_INDEX = sa.table("event_words", sa.column("rowid", sa.Integer), sa.column("words"))
_PUT_SQLITE = "INSERT OR REPLACE INTO event_words (rowid, words) VALUES (?, ?)"
_PUT_POSTGRESQL = """INSERT INTO event_words (rowid, words) VALUES (%s, array_to_tsvector(string_to_array(%s, ' ')))
    ON CONFLICT (rowid) DO UPDATE SET words = excluded.words"""


def index(session: Session, team: str, events: Sequence[Event], tokenize: Tokenizer) -> None:
    """Index stored events, new or edited."""
    by_place = {(event.chat, event.message, event.part): event for event in events}
    query = select(EventRow.id, EventRow.chat, EventRow.message, EventRow.part)
    batches = message_batches(team, ((event.chat, event.message) for event in events))
    ids = {row[1:]: row[0] for batch in batches for row in session.connection().execute(query.where(batch))}
    _insert(session, [(ids[place], team, event) for place, event in by_place.items() if place in ids], tokenize)


def remove(session: Session, event_ids: Iterable[int]) -> None:
    """Remove events from the index. Whatever deletes or blanks rows of `events` has to call it."""
    for batch in batched(event_ids):
        session.connection().execute(sa.delete(_INDEX).where(_INDEX.c.rowid.in_(batch)))


def optimize(session: Session) -> None:
    """Rewrite the index without removed words, which FTS5 otherwise only marks as gone."""
    if _is_sqlite(session):
        session.connection().execute(sa.text("INSERT INTO event_words (event_words) VALUES ('optimize')"))


def rebuild(session: Session, tokenize: Tokenizer) -> None:
    """Index every team's events anew."""
    session.connection().execute(sa.delete(_INDEX))
    is_kept = col(EventRow.state).in_((*PRESENT_STATES, *UNWATCHED_STATES)) & ~IS_REACTION
    query = select(EventRow.id, EventRow.team, col(EventRow.event)).where(is_kept).order_by(col(EventRow.id))
    last = 0
    while rows := session.exec(query.where(col(EventRow.id) > last).limit(2000)).all():
        _insert(session, [(number or 0, team, event) for number, team, event in rows], tokenize)
        last = rows[-1][0] or 0
    optimize(session)


def find(
    session: Session,
    team: str,
    chats: Collection[str] | None,
    words: Collection[str],
    prefixes: Collection[str],
    limit: int,
) -> list[Event]:
    """The events stored last that hold all these words, and a word with each beginning. None is every chat."""
    scopes = [_scope(team)] if chats is None else [_scope(team, chat) for chat in chats]
    if not scopes:
        return []
    if _is_sqlite(session):
        terms = [*(f'"{word}"' for word in words), *(f'"{start}"*' for start in prefixes)]
        matching, wanted = "event_words MATCH :wanted", " AND ".join([*terms, f"({' OR '.join(scopes)})"])
    else:
        terms = [*(f"'{word}'" for word in words), *(f"'{start}':*" for start in prefixes)]
        matching, wanted = "words @@ CAST(:wanted AS tsquery)", " & ".join([*terms, f"({' | '.join(scopes)})"])
    latest = sa.select(_INDEX.c.rowid).where(sa.text(matching)).order_by(_INDEX.c.rowid.desc()).limit(limit)
    numbers = session.connection().execute(latest, {"wanted": wanted}).scalars().all()
    # By id alone: with the team in the query, SQLite would rather walk all of the team's events.
    query = select(EventRow.team, col(EventRow.event)).where(col(EventRow.id).in_(numbers), PRESENT)
    return [event for owner, event in session.exec(query) if owner == team and (chats is None or event.chat in chats)]


def without_requests(session: Session, events: Sequence[Event]) -> list[Event]:
    """Leave out what was said to the bot, or every search would find the searches before it."""
    keys = [f"{event.chat}:{event.message}" for event in events]
    asked = session.exec(select(col(RequestRow.request)).where(col(RequestRow.key).in_(keys)))
    addressed = {request.key for request in asked if request.addressed}
    return [event for key, event in zip(keys, events, strict=True) if key not in addressed]


def _insert(session: Session, events: Sequence[tuple[int, str, Event]], tokenize: Tokenizer) -> None:
    rows = [
        (number, " ".join((_scope(team), _scope(team, event.chat), *tokenize(event.text))))
        for number, team, event in sorted(events, key=lambda row: row[0])  # FTS5 flushes when an id goes backwards
    ]
    if rows:
        session.connection().exec_driver_sql(_PUT_SQLITE if _is_sqlite(session) else _PUT_POSTGRESQL, rows)


def _is_sqlite(session: Session) -> bool:
    return session.get_bind().dialect.name == "sqlite"


@lru_cache(maxsize=4096)
def _scope(team: str, chat: str = "") -> str:
    return "in" + blake2b(f"{team}\n{chat}".encode(), digest_size=6).hexdigest()
