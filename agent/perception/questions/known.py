"""The people, chats and titles that the words of a question can refer to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import OSA

from agent.language.names import Names
from agent.language.script import has_han, normalised
from agent.language.search_words import index_words
from agent.perception.questions.vocabulary import APOSTROPHE
from domain.people import Person
from domain.teams import Team


@dataclass(frozen=True)
class Known:
    """What a question may refer to. It holds only what the asker may be shown."""

    team: Team
    people: Sequence[Person]
    chats: Mapping[str, str]  # names by id
    titles: Sequence[str]

    @cached_property
    def names(self) -> Names:
        return Names(self.people)

    @cached_property
    def title_text(self) -> str:
        return "\n".join(" ".join(normalised(APOSTROPHE.sub("", title)).split()) for title in self.titles)

    def is_in_titles(self, word: str) -> bool:
        return word in self.title_text if has_han(word) else index_words(word) <= self._title_words

    def person_called(self, word: str) -> Person | None:
        """Whom a word names that is nothing else: in lower case, with a possessive "s", or with one typo."""
        if person := self.names.resolve(word) or self.names.resolve(word.removesuffix("s")):
            return person
        given = {normalised(person.name).partition(" ")[0]: person for person in self.people}
        near = [name for name in given if len(name) > 4 or sorted(name) == sorted(word)]
        near = [name for name in near if name[:1] == word[:1] and OSA.distance(name, word) == 1]
        return self.names.resolve(near[0]) if len(near) == 1 else None

    def chat_called(self, word: str) -> str | None:
        return next((chat for chat, name in self.chats.items() if normalised(name).removesuffix("群") == word), None)

    @cached_property
    def _title_words(self) -> set[str]:
        return index_words(self.title_text)
