"""Filters events before they are stored: secrets are masked, and people who asked to be forgotten are left out."""

from collections.abc import Iterable

from agent.perception.masking import masked_event
from domain.events import Event
from pipelines.core.app import TeamTransaction
from pipelines.ingest.shown_names import ShownNames
from storage import opt_outs


class Admission:
    def __init__(self, tx: TeamTransaction) -> None:
        self._opted_out = opt_outs.every(tx.session)
        for person in tx.roster if self._opted_out else ():  # an account may have been linked since
            if known := [self._opted_out[account] for account in person.accounts if account in self._opted_out]:
                self._opted_out = dict.fromkeys(person.accounts, known[0]) | self._opted_out
        self._shown = ShownNames(tx.session, tx.roster, self._opted_out) if self._opted_out else None

    def opt_out_for(self, event: Event) -> opt_outs.OptOutRow | None:
        authors = (event.speaker, event.forwarded_by, self._shown and self._shown.author_of(event))
        rows = (self._opted_out.get(account or "") for account in authors)
        return next((row for row in rows if row and row.covers(event.time)), None)

    def admitted(self, events: Iterable[Event]) -> list[Event]:
        return [masked_event(event) for event in events if not (self._opted_out and self.opt_out_for(event))]
