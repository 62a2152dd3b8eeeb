"""A student's own record: how each skill stands, and what they have worked on."""
