"""`logtutor questions`: what the bank holds."""

import json

import click


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each question.")
def command(as_json: bool) -> None:
    """List the built-in questions, in teaching order."""
    from question_bank.bank import builtin

    bank = builtin()
    for skill in bank.skills.values():
        if not as_json:
            click.secho(f"{skill.id}: {skill.title}", bold=True)
        for question in bank.questions_for(skill.id):
            if as_json:
                fields = question.model_dump(
                    include={"id", "title", "skill", "task", "difficulty", "targets"}
                )
                click.echo(
                    json.dumps(fields | {"kinds": question.kinds, "scenarios": bank.scenarios_for(question)})
                )
            else:
                click.echo(f"  {question.id:<40} level {question.difficulty}  {question.title}")
