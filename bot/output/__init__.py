"""The files that Weekloop writes: the ledger in several formats, and the HTML report."""
