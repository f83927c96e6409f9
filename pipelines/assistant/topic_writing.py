"""Has the model rewrite the paragraphs of topic summaries that have changed. Where it fails, the old one stays."""

import re
from dataclasses import replace

from agent.assistant.summary_paragraph import summarise
from agent.language.names import Names
from domain.answers import Source
from domain.memories import Memory
from domain.progress import Stage
from pipelines.assistant import limits
from pipelines.core.app import App, TeamTransaction
from pipelines.core.team_memory import remembered
from storage import memories, traces

MAX_REWRITTEN = 5  # after one approval; the others wait for the next
FEWEST_POINTS = 3  # fewer are as quickly read as they stand


def rewrite_summaries(app: App, team: str) -> None:
    for _ in range(MAX_REWRITTEN):
        with app.transaction(team, write=False) as tx:
            topic = _next(tx) if limits.has_tokens_left(tx, app.settings) else None
            names, language = Names(tx.roster), tx.team.language
        if topic is None or (model := app.model(team)) is None:
            return
        summary = summarise(model, _sources(topic), names, language, "topic")
        with app.transaction(team) as tx:
            traces.add(tx.session, team, summary.trace, tx.now)
            if topic in remembered(tx):  # nothing was changed or erased while the model wrote
                text = _paragraph(tx, topic, summary.text) if summary.text else topic.text
                memories.save(tx.session, team, replace(topic, text=text, model_asked=True))


def _next(tx: TeamTransaction) -> Memory | None:
    """The summary with the most notes, of those that the model has not seen. A list of todos gains nothing."""
    changed = (m for m in remembered(tx) if m.notes and len(m.points) >= FEWEST_POINTS and not m.model_asked)
    return max(changed, key=lambda memory: len(memory.notes), default=None)


def _sources(topic: Memory) -> dict[Stage | None, list[Source]]:
    sources: dict[Stage | None, list[Source]] = {None: [], Stage.DONE: []}
    for number, point in enumerate(topic.points, 1):
        sources[Stage.DONE if point.is_done else None].append(Source(point.todo or f"S{number}", point.line))
    return sources


def _paragraph(tx: TeamTransaction, topic: Memory, written: str) -> str:
    """The model's text without its citations, whose refs held for that one request."""
    sentences = re.sub(r" ?[\[【][ST0-9,，、; -]+[\]】]", "", written)
    return tx.say("topic_paragraph", subject=topic.subject, sentences=sentences)
