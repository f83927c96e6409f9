"""What a prompt calls each of the bot's languages."""

from domain.teams import Language

LANGUAGE_NAMES: dict[Language, str] = {
    "en": "English",
    "zh-Hans": "Simplified Chinese",
    "zh-Hant": "Traditional Chinese",
}
