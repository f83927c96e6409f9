"""GitHub Issues, through its REST API."""
