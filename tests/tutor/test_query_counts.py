"""Every page, for a small class and a large one."""

import pytest

from benchmarks.large_course import LargeCourse, Size
from benchmarks.pages.timing import request
from benchmarks.pages.tour import CLASS_EXPORTS, Tour
from tutor.models import User, now

# Each works once: on a site with no administrator, or as a step in a trip from an LMS.
NOT_VISITED = ["accounts.first_admin", "arriving.arrive"]
NOT_VISITED += ["lti.check_cookie", "lti.launch", "lti.login", "lti.register"]


@pytest.fixture
def database_kind():
    return "sqlite"


def queries_by_page(app, session, students):
    session.add(instructor := User(username=f"instructor{students}"))
    size = Size(students, attempts_each=8, quizzes=3, questions=2, pool=2)
    tour = Tour(app, LargeCourse(session, instructor, size, now()).course.id)
    assert tour.left_out == NOT_VISITED
    pages = [visit for visit in tour.visits if visit.endpoint not in CLASS_EXPORTS]
    return {visit.name: request(visit)["queries"] for visit in pages}


def test_no_page_makes_more_queries_for_a_larger_class(app, session):
    """510 is past the 500 rows at which SQLAlchemy would split a query."""
    few, many = queries_by_page(app, session, 20), queries_by_page(app, session, 510)
    assert {name: (few[name], count) for name, count in many.items() if count > few[name]} == {}
