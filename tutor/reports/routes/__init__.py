from tutor.reports.routes import analysis, briefing, grades  # noqa: F401 (each adds its routes)
from tutor.reports.routes.pages import blueprint

BLUEPRINTS = [blueprint, grades.for_students]
