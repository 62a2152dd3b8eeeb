"""Quizzes. The files here are the shared rules; `sitting` is the students' side, and `building` the staff's."""
