"""Long-term memory (aliases, owners, preferences, facts) and the working memory of one answer."""
