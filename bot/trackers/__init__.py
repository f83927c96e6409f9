"""Adapts Linear, GitHub Issues and Jira to the Tracker interface, on plain httpx: their SDKs resend creations."""
