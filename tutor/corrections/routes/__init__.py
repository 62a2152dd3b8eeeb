from tutor.corrections.routes import marking, own, regrades, student
from tutor.corrections.routes.pages import blueprint

__all__ = ["BLUEPRINTS", "own", "student"]

BLUEPRINTS = [blueprint, marking.blueprint, regrades.blueprint]
