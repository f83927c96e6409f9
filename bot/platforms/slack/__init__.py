"""The Slack adapter: reads its exports, receives its live events, and posts cards to it."""
