"""Words a todo's optional details: urgent, how often, who asked, its links and its note. Unset ones show nothing."""

from urllib.parse import urlsplit

from domain.cards import Line, Span
from domain.changes import Change
from domain.excerpts import shortened
from domain.recurrence import LAST, WORKING_WEEK, Recurrence
from domain.todos import Todo
from pipelines.cards.issues import issue_line
from pipelines.cards.view import View, interleaved

MAX_SHOWN_HOST = 40


def detail_facts(view: View, todo: Todo) -> list[str]:
    """The details that fit in a line of facts."""
    facts = [view.say("urgent")] * (todo.urgent and todo.is_open)
    facts += [how_often(view, todo.repeats)] if todo.repeats else []
    return facts + ([view.say("asked_by", name=view.owner(todo.requester))] if todo.requester else [])


def detail_lines(view: View, todo: Todo, *, issue_state: bool = True) -> list[Line]:
    """The issue, the note and the links. A link is labelled with its host, so that it cannot mislead."""
    others = (link for link in todo.links if not (todo.issue and link == todo.issue.url))
    hosts = (Span(shortened(urlsplit(link).hostname or link, MAX_SHOWN_HOST), url=link) for link in others)
    links = interleaved(hosts, " · ")
    note = (Span(view.say("note_is", note=todo.note)),) if todo.note else ()
    issue = issue_line(view, todo) if issue_state else issue_line(view, todo)[:1]  # its key alone
    return [line for line in (issue, note, links and (Span("🔗 "), *links)) if line]


def removed_details(view: View, change: Change) -> list[str]:
    """What a change takes away, which would otherwise not show."""
    names = ("urgent", "repeats", "note", "links")
    removed = (name for name in names if getattr(change.before, name, None) and not getattr(change.after, name))
    return [view.say(f"no_longer_{name}") for name in removed]


def how_often(view: View, rule: Recurrence) -> str:
    """A rule in words that `read_recurrence` reads back."""
    say = view.say
    period = say(f"every_{rule.frequency.lower()}", n=rule.interval)
    names = [say("working_day")] if rule.weekdays == WORKING_WEEK else map(say.weekday, rule.weekdays)
    days = say("list_gap").join(names)
    if rule.position is None:
        if days and rule.interval == 1:
            return say("every_working_day") if rule.weekdays == WORKING_WEEK else say("every_weekday", days=days)
        return say("period_on", period=period, days=days) if days else period
    if days:
        days = say("nth_weekday", nth=say("positions").split()[rule.position - (rule.position > 0)], day=days)
    else:
        days = say("last_day") if rule.position == LAST else say("day_of_month", day=rule.position)
    return say("period_on", period=period, days=days)
