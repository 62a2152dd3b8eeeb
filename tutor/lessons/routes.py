from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from question_bank.bank import builtin
from question_bank.lessons import lessons
from tutor.lessons.explorers import EXPLORERS, clouds
from tutor.web.access import allow, anyone

blueprint = Blueprint("lessons", __name__, template_folder="templates")


@blueprint.get("/lessons")
@allow(anyone)
def index() -> ResponseReturnValue:
    return render_template("lessons/index.html", explorers=EXPLORERS)


@blueprint.get("/lessons/<skill>")
@allow(anyone)
def show(skill: str) -> ResponseReturnValue:
    if skill not in lessons():
        abort(404, "There is no lesson on that skill.")
    order = list(builtin().skills)
    return render_template(
        "lessons/lesson.html",
        skill=builtin().skills[skill],
        lesson=lessons()[skill],
        explorers={name: explorer for name, explorer in EXPLORERS.items() if skill in explorer.skills},
        following=next(iter(order[order.index(skill) + 1 :]), None),
    )


@blueprint.get("/explore/<explorer>")
@allow(anyone)
def explore(explorer: str) -> ResponseReturnValue:
    if explorer not in EXPLORERS:
        abort(404)
    return render_template(
        f"lessons/{explorer}.html", name=explorer, explorer=EXPLORERS[explorer], clouds=clouds
    )
