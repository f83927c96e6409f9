"""The ledger of todos: who may change it, how changes are proposed, and who sees what."""
