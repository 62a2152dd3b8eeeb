"""Running a site: backups, one person's data, and clearing away what has expired."""
