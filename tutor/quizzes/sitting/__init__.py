"""The student's side of a quiz: starting, saving, checking, handing in and reviewing."""
