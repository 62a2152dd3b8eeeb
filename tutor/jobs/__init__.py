"""Background work: a table that any worker drains, and the thread that does so."""
