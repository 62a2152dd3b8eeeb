"""Reports as files: what the screen shows, grades for an LMS, and every attempt."""
