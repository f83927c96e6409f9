"""The ledger as files for other programs, and from a spreadsheet."""
