"""Reads a question about the todos or the chat without a model, by composing the meanings of its words."""
