"""Writes the HTML report: gathers a team's digest, todos and figures, and fills the template with them."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from babel.dates import format_date
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.output.atomic_write import write_atomically
from bot.output.report import figures
from bot.output.text import web_link, without_controls
from domain.deliveries import Purpose
from domain.errors import InputError
from domain.proposals import Proposal, ProposalState
from domain.todos import Todo
from pipelines.cards import digest
from pipelines.cards.details import detail_facts, detail_lines
from pipelines.cards.digest_pages import outcome
from pipelines.cards.owners import progress
from pipelines.cards.view import View
from pipelines.core.app import TeamTransaction
from pipelines.todos.history import as_of, closing_times
from storage import deliveries, runs, todos


def write_report(tx: TeamTransaction, path: Path) -> None:
    """Save the report as a file that only its owner can read."""
    if path.suffix.lower() not in (".html", ".htm"):  # a typo must not replace the database or the config
        raise InputError(f"{path} is no name for a web page. Give --output a name that ends in .html.")
    write_atomically(path, render_report(tx), 0o600, fix="Give --output another place.")


def render_report(tx: TeamTransaction) -> str:
    ledger, closed = todos.every(tx.session, tx.team.name), closing_times(tx)
    latest = runs.latest_digest(tx.session, tx.team.name)
    view = tx.view.at(as_of(tx, latest, [*closed.values(), *(todo.raised for todo in ledger)]))
    style, script = _asset("report.css"), _asset("filter.js")
    page = _templates(view).get_template("report.html")
    return without_controls(
        page.render(
            policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "base-uri 'none'; form-action 'none'",
            style=style,
            script=script,
            headline=figures.headline(view, ledger, closed),
            weeks=figures.weeks(view, ledger, closed),
            ages=figures.ages(view, ledger),
            digest=latest and _digest(tx, view, latest),
            owners=_by_owner(view, ledger),
        )
    )


def _digest(tx: TeamTransaction, view: View, proposal: Proposal) -> dict[str, object] | None:
    if proposal.coverage is None:
        return None
    dispatches = deliveries.of_proposal(tx.session, proposal.id, Purpose.DISPATCH)
    return {
        "period": digest.period(view, proposal.coverage),
        "coverage": digest.coverage_line(view, proposal.coverage),
        "waits": proposal.state is ProposalState.WAITING and proposal.needs_approval,
        "outcome": list(outcome(view, proposal, dispatches)),
        "sections": digest.sections(view, proposal),
    }


def _by_owner(view: View, ledger: Sequence[Todo]) -> list[tuple[str, list[Todo]]]:
    """Group todos by owner, the unowned first, and a shared one under each.

    Owners are in alphabetical order, so that nobody is ranked.
    """
    groups = defaultdict(list)
    for todo in sorted(ledger, key=lambda todo: (not todo.is_open, todo.due or date.max, todo.number)):
        for owner in dict.fromkeys(map(view.roster.id_of, todo.owners or (None,))):
            groups[owner].append(todo)
    order = sorted(groups, key=lambda owner: (owner is not None, view.owner(owner).casefold()))
    return [(view.owner(owner) if owner else view.say("report_no_owner"), groups[owner]) for owner in order]


def _templates(view: View) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    locale = view.team.language.replace("-", "_")
    templates.globals.update(
        view=view, say=view.say, detail_facts=detail_facts, detail_lines=detail_lines, progress=progress
    )
    templates.filters.update(web_link=web_link, dated=lambda day, pattern: format_date(day, pattern, locale=locale))
    return templates


def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _hash(asset: str) -> str:
    return f"'sha256-{b64encode(sha256(asset.encode()).digest()).decode()}'"
