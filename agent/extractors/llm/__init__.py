"""The extractor that asks a language model to find todo changes."""

from agent.extractors.llm.extractor import ModelExtractor

__all__ = ["ModelExtractor"]
