"""One file for each subcommand of `logtutor`, holding a click command named `command`."""
