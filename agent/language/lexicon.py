"""The cue files, read once. Both languages are always in play, because teams mix them within a sentence."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from agent.language.data_files import load_toml

LANGUAGES = ("en", "zh")


@dataclass(frozen=True, slots=True)
class Lexicon:
    spellings: Mapping[str, tuple[str, ...]]  # "i'll" is "i", "will"
    words: Mapping[str, frozenset[str]]  # by class; the words of a phrase are joined by "_"
    cues: Mapping[str, Mapping[str, list[str]]]  # patterns by language, then by name: "yes", "promise.will"
    related: tuple[tuple[str, ...], ...]
    base_forms: Mapping[str, str]  # "sent" and "sending" are "send"
    verbs: frozenset[str]  # of work and of talk, in their base forms
    full_verbs: Mapping[str, str]  # 验 is 验证


@cache
def lexicon() -> Lexicon:
    spellings: dict[str, tuple[str, ...]] = {}
    words: dict[str, set[str]] = defaultdict(set)
    cues: dict[str, dict[str, list[str]]] = {}
    related: list[tuple[str, ...]] = []
    base_forms: dict[str, str] = {}
    full_verbs: dict[str, str] = {}
    for language in LANGUAGES:
        data = load_toml(__package__, f"cues/{language}")
        for standard, variants in data["spellings"].items():
            spellings |= dict.fromkeys(variants.split(), tuple(standard.split()))
        for name, members in data["words"].items():
            words[name].update(members.split())
        cues[language] = dict(_flattened(data["cues"]))
        for base, forms in data.get("irregular", {}).items():
            base_forms |= dict.fromkeys(forms.split(), base)
            words["past"].update(forms.split())
        full_verbs |= data.get("full_verbs", {})
        related += [tuple(line.split()) for line in data["related"]["groups"].strip().splitlines()]
    irregular = set(base_forms.values())
    for verb in sorted(filter(str.isascii, words["verb"])):
        for stem in _stems(verb):
            words["doing"].add(stem + "ing")
            base_forms[stem + "ing"] = verb
            if verb not in irregular:
                past = stem[:-1] + "ied" if stem[-1] == "y" and stem[-2] not in "aeou" else stem + "ed"
                words["past"].add(past)
                base_forms[past] = verb
    words["compound"] = {verb for verb in words["verb"] if len(verb) > 1 and not verb.isascii()}
    classes = {name: frozenset(members) for name, members in words.items()}
    return Lexicon(
        spellings, classes, cues, tuple(related), base_forms, classes["verb"] | classes["talk_verb"], full_verbs
    )


def _flattened(cues: Mapping[str, Any]) -> Iterator[tuple[str, list[str]]]:
    for name, value in cues.items():
        if isinstance(value, dict):
            yield from ((f"{name}.{form}", patterns) for form, patterns in value.items())
        else:
            yield name, value


def _stems(verb: str) -> set[str]:
    """What -ed and -ing are added to. Whether a consonant doubles depends on stress and country, so allow both."""
    if verb.endswith("e"):
        return {verb[:-1]}
    may_double = len(verb) > 2 and verb[-1] in "bdglmnprt" and verb[-2] in "aeiou" and verb[-3] not in "aeio"
    if may_double and sum(letter in "aeiou" for letter in verb) == 1:
        return {verb + verb[-1]}
    return {verb, verb + verb[-1]} if may_double else {verb}
