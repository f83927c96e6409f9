"""The rules for the assistant's plans: its research steps, and the changes that wait for confirmation."""
