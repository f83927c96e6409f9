"""The extractor that has a language model read the week."""

from agent.extractors.llm.extractor import ModelExtractor

__all__ = ["ModelExtractor"]
