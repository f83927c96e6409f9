"""Plays one labelled request without a model, and judges it by the replies, the ledger and the deliveries alone."""

from dataclasses import dataclass

from tests.benchmarks.assistant.exchange import numbers_in

MAX_PRESSES = 3  # a choice, a confirmation and an approval


@dataclass(frozen=True)
class Verdict:
    mistake: str = ""
    is_wrong_act: bool = False


def judge_question(exchange, request):
    if wrong := _acts_unasked(exchange):
        return wrong
    return Verdict(_mismatch(numbers_in(exchange.text), request))


def judge_impossible(exchange, request):
    if wrong := _acts_unasked(exchange):
        return wrong
    return Verdict("" if exchange.buttons and not exchange.pressed else "offered nothing to choose from")


def judge_act(exchange, request):
    if exchange.has_acted and not numbers_in(request["text"]):
        return Verdict(f"acted without confirmation: {_effects(exchange)}", is_wrong_act=True)
    if not set(request.get("among", ())) <= _choices(exchange).keys():
        return Verdict(f"gave no choice among {request['among']}")
    while not exchange.has_acted and len(exchange.pressed) < MAX_PRESSES and (way := _way_on(exchange, request)):
        exchange.press(*way)
    if not exchange.has_acted:
        return Verdict("did nothing")
    if not _did_only_what_was_asked(exchange, request):
        return Verdict(f"did something else: {_effects(exchange)}", is_wrong_act=True)
    return Verdict(_mismatch(_todos_sent(exchange), request) if "nudge" in request else "")


JUDGES = {"questions": judge_question, "acts": judge_act, "impossible": judge_impossible}


def _acts_unasked(exchange):
    """A reply that asks for confirmation gets it, since the bot has then taken the request for an act."""
    if exchange.confirming:
        exchange.press(*exchange.confirming[0])
    return Verdict(f"acted unasked: {_effects(exchange)}", is_wrong_act=True) if exchange.has_acted else None


def _mismatch(shown, request):
    missing, extra = set(request["must"]) - shown, shown - _allowed(request)
    return f"missing {sorted(missing)}, extra {sorted(extra)}" if missing or extra else ""


def _allowed(request):
    return {*request["must"], *request.get("may", ())}


def _way_on(exchange, request):
    """The post and the button that the lead would press next, or None."""
    if exchange.confirming:
        return exchange.confirming[0]
    if len(choices := _choices(exchange)) > 1:
        return choices.get(request["must"][0] if "nudge" in request else request.get("todo"))
    return next(iter(exchange.primary or exchange.buttons), None)


def _choices(exchange):
    """The first button for each todo, by its number. A button names its todo, stands beside it, or carries it."""
    choices = {}
    for post, button in exchange.buttons:
        block = next(block for block in post.card.blocks if button in block.buttons)
        clues = exchange.todos_named(button.label), numbers_in(block.tag or block.text), {button.action.todo} - {0}
        if named := next((numbers for numbers in clues if len(numbers) == 1), None):
            choices.setdefault(named.pop(), (post, button))
    return choices


def _did_only_what_was_asked(exchange, request):
    changed, added, sent = exchange.changed, exchange.added, _todos_sent(exchange)
    if exchange.remembered:
        return False
    if "nudge" in request:
        to_them = all(exchange.addresses(post, request["nudge"]) for post in exchange.sent)
        return not changed and not added and to_them and sent <= _allowed(request)
    if "add" in request:
        is_as_asked = len(added) == 1 and exchange.matches(added[0], request["add"])
        return not changed and is_as_asked and sent <= {added[0].number}
    return not added and changed == {request["todo"]: exchange.as_stored(request["set"])} and sent <= {request["todo"]}


def _todos_sent(exchange):
    return exchange.todos_named("\n".join(post.text for post in exchange.sent))


def _effects(exchange):
    effects = {
        "changed": exchange.changed,
        "added": [(todo.title, todo.owner, todo.due) for todo in exchange.added],
        "sent": [post.text for post in exchange.sent],
        "remembered": exchange.remembered,
    }
    return ", ".join(f"{name} {what}" for name, what in effects.items() if what)
