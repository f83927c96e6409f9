"""Composes the model's instructions. Guidance on a kind of message is left out of a week that has none."""

from functools import partial
from string import Template

from agent.language.data_files import load_prompt
from agent.language.standup_entries import standup_entries
from agent.model.language_names import LANGUAGE_NAMES
from domain.events import Modality
from domain.extraction import Week

prompt = partial(load_prompt, __package__)

SMALL_WINDOW = 8192  # tokens


def instructions_for(week: Week, window: int, *, has_gaps: bool) -> str:
    """What never varies comes first, where a server can reuse it from the request before."""
    events = week.all_events
    has_room = window >= SMALL_WINDOW and not has_gaps
    is_needed = {
        "extract": True,
        # A model knows a stand-up in more shapes than the code does, so the code decides only where tokens are short.
        "standups": has_room or any(standup_entries(event.text) for event in week.events),
        "media": any(event.modality is not Modality.TEXT for event in events),
        "forwards": any(event.forwarded for event in events),
        "reactions": any(event.reactions for event in events),
        "gaps": has_gaps,
    }
    text = "\n".join(prompt(name) for name, needed in is_needed.items() if needed)
    return Template(text).substitute(language=LANGUAGE_NAMES[week.team.language])
