"""What a student knows, and what they should do next. docs/tutor.md explains the rules."""
