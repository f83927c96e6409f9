"""Answering an open request: a model thinks, calls a tool and observes, within bounds that code sets."""
