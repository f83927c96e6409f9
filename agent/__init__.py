"""Turns chat into proposed todo changes, and answers questions. Nothing here talks to Slack or Telegram."""
