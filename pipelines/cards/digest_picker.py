"""Lays out the page behind Who/when: one change, with a button for each likely owner and date."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from domain.actions import Action
from domain.cards import Block, Button, Card, Choice
from domain.changes import Change
from domain.proposals import Proposal
from pipelines.cards.digest import title
from pipelines.cards.digest_items import change_block
from pipelines.cards.forms import day_choices, days_from, people_choices
from pipelines.cards.view import View, plain, postable

OWNERS_SHOWN = 12
DAYS_SHOWN = 12


def picker_page(view: View, proposal: Proposal, change: Change, owners: Iterable[str | None], page: int) -> Card:
    """`owners` are offered first, and `page` is the one to go back to."""
    todo = change.after
    action = Action("pick", proposal.id, proposal.revision, todo.number)

    def choices(field: str, offered: Iterable[Choice]) -> Block:
        buttons = (Button(each.label, replace(action, field=field, value=each.value)) for each in offered)
        return Block((plain(view.say(f"pick_{field}")),), postable(buttons), "aside")

    sole_owner = None if todo.co_owners else todo.owner
    others = [choice for choice in people_choices(view, owners) if not view.roster.same(choice.value, sole_owner)]
    back = view.button(Action("page", proposal.id, proposal.revision, value=str(page)), "back_to_digest")
    return Card(
        (
            title(view, proposal),
            replace(change_block(view.at(proposal.as_of), proposal, change), buttons=()),
            choices("owner", others[:OWNERS_SHOWN]),
            choices("due", day_choices(view, _likely_days(view.today, todo.due))),
            Block(buttons=(view.button(replace(action, verb="edit")), back)),
        )
    )


def _likely_days(today: date, due: date | None) -> list[date]:
    """The days next to the due date and a week from it, and then the coming days."""
    around = days_from(due, (-1, 1, -7, 7)) if due else []
    coming = days_from(today, range(DAYS_SHOWN + 1))
    return [day for day in dict.fromkeys(around + coming) if day >= today and day != due][:DAYS_SHOWN]
