"""LTI 1.3 with Advantage: launches from an LMS, deep links, rosters, and grades back."""
