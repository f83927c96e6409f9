"""The two extractors that find todo changes in chat: the built-in one, and one that asks a language model."""
