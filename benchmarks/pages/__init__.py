"""Every page and command, timed on a new site and on a large one."""
