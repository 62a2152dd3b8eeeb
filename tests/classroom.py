"""A course with one person in each role, made through the pages that people use."""

import re
from html import unescape

import sqlalchemy as sa

from tutor.models import Course, Instructor, Membership, Role, User


class Classroom:
    """Clients, by username: `instructor`, `ta` (section A), `student` (A) and `other_student` (B)."""

    def __init__(self, session, member, prefix=""):
        self._session, self._member = session, member
        self.instructor = member(f"{prefix}instructor")
        session.add(Instructor(user_id=self._user(f"{prefix}instructor").id))
        session.commit()
        details = {"title": f"{prefix}Regression", "time_zone": "America/Chicago", "name": "Ida Instructor"}
        self.url = self.instructor.send("/courses/new", details, follow=False).location
        self.id = int(self.url.rpartition("/")[2])
        for name in "AB":
            self.instructor.send(f"{self.url}/settings/sections", name=name, follow=False)
        self.sections = {section.name: section.id for section in self.course.sections}
        self.ta = self.enrol(f"{prefix}ta", "ta")
        self.student = self.enrol(f"{prefix}student")
        self.other_student = self.enrol(f"{prefix}other_student", section="B")

    @property
    def course(self):
        self._session.expire_all()
        return self._session.get(Course, self.id)

    def enrol(self, username, role="student", section="A"):
        """Joins by code. A role is then set in the database."""
        client = self._member(username)
        joining = {"name": username.replace("_", " ").title(), "section": self.sections[section]}
        assert client.send(f"/join/{self.course.join_code}", joining, follow=False).location == self.url
        self.place(username).role = Role(role)
        self._session.commit()
        return client

    def place(self, username):
        """The membership of an account or, failing that, the roster place with that LMS username."""
        self._session.expire_all()
        here = sa.select(Membership).where(Membership.course_id == self.id)
        by_account = self._session.scalar(here.join(User).where(User.username == username))
        return by_account or self._session.scalar(here.where(Membership.username == username))

    def person_url(self, username):
        return f"{self.url}/people/{self.place(username).id}"

    def import_roster(self, text, **choices):
        preview = self.instructor.send(f"{self.url}/roster", text=text)
        plan = re.search(r'name="plan" value="(\w+)"', preview.text)[1]
        return self.instructor.send(preview.request.path, plan=plan, **choices)

    def invitation(self, username):
        return handed_out(self.instructor.send(f"{self.person_url(username)}/invitations", how="page"))

    def _user(self, username):
        return self._session.scalars(sa.select(User).where(User.username == username)).one()


def handed_out(response):
    """The path of the one-time link that a page shows, if it shows one."""
    link = re.search(r'readonly value="(?:https?://[^/]*)?(/(?!join/)[^"]*)"', response.text)
    return link and unescape(link[1])
