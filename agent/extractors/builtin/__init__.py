"""The built-in extractor, which needs no language model."""
