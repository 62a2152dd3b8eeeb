"""One file for each subcommand of `logtutor`, holding a click command named `command`."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def existing_site() -> Iterator[None]:
    """For a command that works on a site. With the wrong settings, it must not make an empty one."""
    from tutor.app import open_site
    from tutor.operations.backups import require_site
    from tutor.settings import load_settings

    require_site(load_settings())
    with open_site().app_context():
        yield
