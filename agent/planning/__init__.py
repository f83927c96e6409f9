"""The rules for the multi-step plans that the assistant drafts."""
