"""The Telegram adapter: reads its exports, polls its live updates, and posts cards to it."""
