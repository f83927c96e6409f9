"""Finds and removes the bracketed citations in a model's text, such as [T-12, S3]."""

import re

CITATION = re.compile(r"([\[【](?:[STM]-?[0-9]+[,，、; ]*)+[\]】])")
REF = re.compile(r"[STM]-?[0-9]+")
_SPACED_CITATION = re.compile(f"( ?){CITATION.pattern}")


def without_refs(text: str, *kinds: str) -> str:
    """The text without the refs that begin with one of these letters. A citation that is left empty goes too."""

    def rest_of(citation: re.Match[str]) -> str:
        kept = [ref for ref in REF.findall(citation[2]) if not ref.startswith(kinds)]
        return f"{citation[1]}[{', '.join(kept)}]" if kept else ""

    return _SPACED_CITATION.sub(rest_of, text)
