"""Answers open questions with a model, and drafts and carries out plans of several steps."""
