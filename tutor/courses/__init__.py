"""Courses, their people and their settings."""
