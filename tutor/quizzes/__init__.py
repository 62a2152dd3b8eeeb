"""Quizzes. The files here are shared rules; `sitting` is the students' side, and `building` the staff's."""
