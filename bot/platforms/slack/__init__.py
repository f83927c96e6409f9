"""Slack: its exports, its live events and its drawing of cards."""
