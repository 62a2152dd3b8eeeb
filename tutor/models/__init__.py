"""The schema, a file for each subject. After changing it, run `make migration NAME="what changed"`."""

from tutor.models.accounts import BrowserSession as BrowserSession
from tutor.models.accounts import OneTimeLink as OneTimeLink
from tutor.models.accounts import PasswordTry as PasswordTry
from tutor.models.accounts import User as User
from tutor.models.base import Base as Base
from tutor.models.base import now as now
from tutor.models.courses import Course as Course
from tutor.models.courses import Instructor as Instructor
from tutor.models.courses import Membership as Membership
from tutor.models.courses import Role as Role
from tutor.models.courses import RosterUpload as RosterUpload
from tutor.models.courses import Section as Section
from tutor.models.courses import StaffLink as StaffLink
from tutor.models.mail import Letter as Letter
from tutor.models.mastery import Milestone as Milestone
from tutor.models.mastery import ModelFit as ModelFit
from tutor.models.mastery import StandingChange as StandingChange
from tutor.models.mastery import StoredLearner as StoredLearner
from tutor.models.mastery import StudySession as StudySession
from tutor.models.mastery import TutoredProblem as TutoredProblem
from tutor.models.site import Site as Site
from tutor.models.work import Attempt as Attempt
from tutor.models.work import Grade as Grade
from tutor.models.work import Problem as Problem
from tutor.models.work import Status as Status
from tutor.models.work import StoredVariant as StoredVariant
