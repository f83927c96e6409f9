"""What the readers of all platforms' exports share."""

WHAT_TO_GIVE = "Give a Slack workspace export (its ZIP or folder) or Telegram Desktop's result.json (or its folder)."
