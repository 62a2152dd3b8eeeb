"""The pages about courses, a blueprint for each subject."""

from tutor.courses.routes import admin, courses, joining, people, rosters, settings

BLUEPRINTS = [module.blueprint for module in (courses, settings, people, rosters, joining, admin)]
