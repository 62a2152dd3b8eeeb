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
