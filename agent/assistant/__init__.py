"""Answers open questions with a language model that calls tools, within limits that code sets."""
