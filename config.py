"""Your site's settings. `make run` reads this file; elsewhere, name it in LOGTUTOR_CONFIG.

Every setting is optional. An environment variable, LOGTUTOR_ and the setting's name, overrides this file.
docs/running.md says more.
"""

# The private folder that holds the SQLite database. By default, your user's data directory.
# DATA = "/var/lib/logtutor"

# PostgreSQL instead of SQLite.
# DATABASE_URL = "postgresql://logtutor:PASSWORD@localhost/logtutor"

# The address that people use, if it is not the one that the server listens on. One-time links start with it.
# An https address also turns on secure cookies.
# BASE_URL = "https://tutor.example.edu"

# Mail, for invitations and password resets. Without it, staff hand out links. docs/courses.md says more.
# SMTP_URL = "smtp://user:PASSWORD@mail.example.edu:587"
# MAIL_FROM = "Logtutor <tutor@example.edu>"

# False: practice and the lab's uploads need an account.
# GUEST_PRACTICE = True

# A guest who stays away this many days is deleted, with their work.
# GUEST_DAYS = 90

# False: an account can be made only with a course's join code, an invitation or a launch from an LMS.
# OPEN_SIGN_UP = True

# Who must have two-step sign-in: "nobody", "staff" (with administrators) or "everyone". Anyone may choose it.
# REQUIRE_TWO_STEP = "nobody"

# The proxies whose X-Forwarded-For header is believed, as addresses or networks.
# PROXIES = "127.0.0.1, ::1"
