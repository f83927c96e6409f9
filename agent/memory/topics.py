"""Sorts one chat's notes and todos into topics, by the nouns that they share."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from agent.language.names import Names
from agent.language.script import has_han
from agent.language.terms import terms_of, vague_terms
from agent.language.word_classes import WordClass, words_of, words_of_action
from agent.memory.subjects import TextTerms
from domain.memories import Point

FEWEST_TODOS = 3  # fewer, with no note beside them, say no more than the list does
MAX_NOTES = 12
MAX_TODOS = 6
MAX_SUBJECT_WORDS = 3
# Nouns that all kinds of work have in common.
_GENERAL = (
    "team people meeting call email mail message note list page file link doc copy comment detail idea option plan "
    "review check test change code work number topic decision question part start "
    "大家 会议 邮件 消息 文件 文档 名单 清单 方案 计划 内容 资料 记录 数据 决定 结论"
)

_Noun = frozenset[str]  # its terms


def is_topic(points: Collection[Point]) -> bool:
    return len(points) >= (FEWEST_TODOS if all(point.todo for point in points) else 2)


def sorted_into_topics(
    points: Iterable[Point], subjects: Sequence[str], news: Collection[Point], names: Names
) -> dict[str, tuple[Point, ...]]:
    """The points of each topic, by subject. The known `subjects` come first, and a new one needs some of the `news`."""
    topics: dict[str, list[Point]] = {subject: [] for subject in subjects}
    nouns: dict[Point, dict[_Noun, str]] = {}
    for point in points:
        if subject := next(filter(TextTerms.of(point.words).is_about, subjects), None):
            topics[subject].append(point)
        else:
            nouns[point] = _nouns(point, names)
    while members := _largest_group(nouns, news):
        first, *others = (nouns.pop(point) for point in members)
        shared = [word for noun, word in first.items() if all(noun in other for other in others)][:MAX_SUBJECT_WORDS]
        topics.setdefault(" ".join(shared), []).extend(members)
    return {subject: tuple(members) for subject, members in topics.items()}


def latest(points: Collection[Point]) -> tuple[Point, ...]:
    """The points that a summary holds, oldest first. Of the todos, the finished ones make room first."""
    oldest_first = sorted(points, key=lambda point: point.time)
    notes = list({point.words: point for point in oldest_first if not point.todo}.values())[-MAX_NOTES:]
    todos = sorted((point for point in oldest_first if point.todo), key=lambda point: not point.is_done)[-MAX_TODOS:]
    return tuple(point for point in dict.fromkeys(oldest_first) if point in notes or point in todos)


def _largest_group(nouns: dict[Point, dict[_Noun, str]], news: Collection[Point]) -> list[Point]:
    groups = defaultdict(list)
    for point, its_nouns in nouns.items():
        for noun in its_nouns:
            groups[noun].append(point)
    possible = (group for group in groups.values() if is_topic(group) and any(point in news for point in group))
    return max(possible, key=len, default=[])


def _nouns(point: Point, names: Names) -> dict[_Noun, str]:
    """The nouns that could name a topic, each as it is written."""
    text, common = point.words, vague_terms() | terms_of(_GENERAL)
    words = words_of_action(text) if point.todo and not has_han(text) else words_of(text)
    people = {at for match in names.find(text) for at in range(match.start, match.end)}
    nouns = (word for word in words if word.kind in (WordClass.NOUN, WordClass.REFERENCE) and word.start not in people)
    return {terms: word.text for word in nouns if (terms := terms_of(word.text)) - common}
