"""Groups a screenshot's lines into paragraphs, such as a list with its heading or the inside of a bubble."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from agent.language.script import has_han
from agent.perception.documents.prose import BULLET, join_wrapped
from agent.perception.screenshots.page import TextLine, differ

_SHORTEST_WRAPPED = 8  # line heights; no window is narrower


def paragraphs_of(lines: Iterable[TextLine]) -> list[list[TextLine]]:
    paragraphs: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: line.box.top):
        if above := next((lines for lines in reversed(paragraphs) if _follows(lines, line)), None):
            above.append(line)
        else:
            paragraphs.append([line])
    return paragraphs


def wrapped_ends(lines: Iterable[TextLine]) -> set[TextLine]:
    """The lines that carry on a full line above them, in the same ink. However short, they are no names or labels."""
    return {
        line
        for paragraph in paragraphs_of(lines)
        for above, line in pairwise(paragraph)
        if _is_wrapped(above, line, max(each.box.right for each in paragraph)) and _is_same_text(above, line)
    }


def _is_same_text(above: TextLine, line: TextLine) -> bool:
    is_close = line.box.top - above.box.bottom < 0.7 * above.box.height
    is_as_bold = line.style.stroke < 1.25 * above.style.stroke
    return is_close and is_as_bold and not differ(above.style.foreground, line.style.foreground, by=30)


def text_of(lines: Sequence[TextLine]) -> str:
    """A paragraph's text. Wrapped lines are joined; lines that the writer ended stay apart."""
    margin = max(line.box.right for line in lines)
    text = lines[0].text
    for above, line in pairwise(lines):
        text = join_wrapped(text, line.text) if _is_wrapped(above, line, margin) else f"{text}\n{line.text}"
    return text


def _follows(paragraph: list[TextLine], line: TextLine) -> bool:
    above = paragraph[-1]
    height = max(above.box.height, line.box.height)
    gap, indent = (line.box.top - above.box.bottom) / height, abs(line.box.left - above.box.left) / height
    if gap < -0.3 or differ(above.style.background, line.style.background, by=12):
        return False
    if BULLET.match(line.text) or above.text.endswith((":", "：")):
        return gap < 2.5 and indent < 4
    return gap < 1.05 and indent < (2.5 if BULLET.match(above.text) else 1)


def _is_wrapped(above: TextLine, line: TextLine, margin: int) -> bool:
    """Whether the line's first word would not have fitted above."""
    narrowest = _SHORTEST_WRAPPED * above.box.height
    if BULLET.match(line.text) or margin - above.box.left < narrowest:
        return False
    first_word = 2 if has_han(line.text[0]) else len(line.text.split()[0]) + 3
    carries_on = line.text[0].islower() and above.box.width >= narrowest
    return carries_on or above.box.right + first_word * line.box.width / len(line.text) > margin
