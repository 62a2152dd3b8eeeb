"""Every blueprint about quizzes."""

from tutor.quizzes import pages
from tutor.quizzes.building.routes import bank, quizzes, settings, students
from tutor.quizzes.sitting import cover, routes

BLUEPRINTS = [module.blueprint for module in (pages, quizzes, settings, students, bank, cover, routes)]
