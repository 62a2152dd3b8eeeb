"""Putting grades right: overrides, regrades, queries and marking by hand, and the report on one student."""
