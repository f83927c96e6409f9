"""Adapts one team of Linear, through its GraphQL API."""
