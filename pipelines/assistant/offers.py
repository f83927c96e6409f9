"""The questions that are offered as buttons when a request was not understood. None of them changes anything."""

from dataclasses import replace

from agent.language.asked_periods import week_of
from domain.actions import MAX_ENCODED_BYTES, Action
from domain.cards import Block, Button, Card
from domain.questions import Intent, Question
from domain.todo_filter import Mark, TodoFilter
from domain.todos import Status, Todo, todo_id
from pipelines.cards.view import View, plain

VERB = "offer"
MAX_OFFERS = 3
MARKS = (Mark.OVERDUE, Mark.BLOCKED, Mark.UNOWNED, Mark.AT_RISK)

_ROOM_FOR_ID = 9  # bytes, for the delivery's


def nearest_offers(view: View, question: Question, matched: Todo | None, *, has_me: bool) -> tuple[Button, ...]:
    """First what fits the words that were understood, and then what is most often asked."""
    wanted = question.wanted
    offers = []
    if matched:
        offers.append(view.button(Action(VERB, todo=matched.number, value="todo"), "offer_todo", todo=matched.id))
    for owner in () if question.about_asker else wanted.owners[:1]:
        action = Action(VERB, value=f"of:{owner}")
        if len(action.encode().encode()) + _ROOM_FOR_ID <= MAX_ENCODED_BYTES:
            offers.append(view.button(action, "offer_of", name=view.owner(owner)))
    fitting = {
        **{mark.value: mark in wanted.marks | wanted.any_marks for mark in MARKS},
        "done": Status.DONE in wanted.statuses and Status.OPEN not in wanted.statuses,
        "week": wanted.due is not None,
        "news": question.intent in (Intent.SAID, Intent.DECIDED, Intent.NEWS, Intent.RECAP),
        "mine": question.about_asker and has_me,
    }
    names = [*(name for name, fits in fitting.items() if fits), "mine" if has_me else "open", "week", "at_risk"]
    offers += [view.button(Action(VERB, value=name), f"offer_{name}") for name in dict.fromkeys(names)]
    return tuple(offers[:MAX_OFFERS])


def offers_block(view: View, offers: tuple[Button, ...], *, typed: bool) -> Block:
    """The buttons, or for the terminal their labels as questions to type."""
    if not typed:
        return Block((plain(view.say("offers")),), offers)
    questions = view.say("list_gap").join(view.say("quoted", words=offer.label) for offer in offers)
    return Block((plain(view.say("offers_typed", questions=questions)),))


def offered_question(view: View, action: Action, presser: str) -> Question:
    name, _, owner = action.value.partition(":")
    week = week_of(view.today)
    if name == "todo":
        return Question(Intent.WHY, todos=(todo_id(action.todo),))
    filters = {
        **{mark.value: TodoFilter(marks=frozenset({mark})) for mark in MARKS},
        "mine": TodoFilter(owners=(presser,)),
        "of": TodoFilter(owners=(owner,)),
        "week": TodoFilter(due=week),
        "done": TodoFilter(frozenset({Status.DONE}), closed=week),
    }
    return Question(Intent.NEWS if name == "news" else Intent.TODOS, filters.get(name, TodoFilter()))


def with_delivery(card: Card, delivery: int) -> Card:
    """The card with its offers pointing at its delivery, whose id is known only once it is posted."""

    def pointed(button: Button) -> Button:
        if button.action.verb != VERB:
            return button
        return replace(button, action=replace(button.action, subject=delivery))

    blocks = (replace(block, buttons=tuple(map(pointed, block.buttons))) for block in card.blocks)
    return replace(card, blocks=tuple(blocks))
