"""Everything that Weekloop does for a team, from a message's arrival to its todo's dispatch."""
