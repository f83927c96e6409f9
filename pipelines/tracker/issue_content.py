"""Decides what a new issue says, beside the fields that are kept in step."""

from domain.issue_links import IssueLink
from domain.todos import Todo
from domain.trackers import IssueFields, NewIssue, TrackerSettings
from pipelines.core.app import TeamTransaction


def new_issue(tx: TeamTransaction, link: IssueLink, todo: Todo, fields: IssueFields) -> NewIssue:
    paragraphs = (*quotation(tx, link.tracker, todo), tx.say("issue_origin", todo=todo.id))
    source = next((cited.link for cited in todo.evidence if cited.link), None)
    return NewIssue(link.marker, fields, paragraphs, source)


def quotation(tx: TeamTransaction, approved_under: TrackerSettings, todo: Todo) -> list[str]:
    """The words that raised the work, which are those that a digest shows. A private chat's words stay there."""
    # The team has to have wanted quotations when the todo was approved, and to want them still.
    if not (approved_under.quotations and tx.team.tracker and tx.team.tracker.quotations and todo.evidence):
        return []
    cited = todo.evidence[0]
    if cited.time > todo.raised:  # the first words have been erased, or there were none
        return []
    chat = tx.view.chats.get(tx.resolve_chat(cited.chat))
    if chat is None or chat.private or chat.direct or not cited.quote:
        return []
    words, speaker = tx.say("quoted", words=" ".join(cited.quote.split())), tx.roster.name_of(cited.speaker)
    return [f"{words} — {speaker}" if speaker else words]
