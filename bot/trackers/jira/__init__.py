"""Adapts Jira Cloud, through version 3 of its REST API."""
