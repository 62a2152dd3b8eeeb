"""The `logtutor` command. Each subcommand is imported only when it runs, so that light ones start fast."""

from importlib import import_module
from pkgutil import iter_modules

import click

from tutor import commands


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.replace("_", "-") for module in iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}").command
        return command


@click.group(cls=_Commands)
@click.version_option(package_name="logtutor")
def main() -> None:
    """Tutoring and auto-grading for logarithms, percent change and regression with logged variables."""
