"""Adapters for Slack and Telegram, live and from exports. Vendor objects stop here."""
