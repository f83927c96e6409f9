"""Telegram: its exports, its live updates and its drawing of cards."""
