"""Sends the outbox's messages to the platforms, and reports those that did not arrive."""
