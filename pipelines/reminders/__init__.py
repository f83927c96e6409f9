"""Reminds owners of their todos, and lets them snooze reminders or close a todo from one."""
