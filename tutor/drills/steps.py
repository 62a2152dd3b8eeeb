"""A problem broken into graded steps, which a stuck student is led through one at a time."""

from dataclasses import dataclass, replace

from tutor.attempts.work import Policy, Work, draft_key

# After this many wrong tries a step shows its answer, so that nobody is stuck on the help itself.
TRIES = 2


@dataclass(frozen=True)
class Steps:
    work: Work  # under the steps' own policy
    done: int
    current: int | None

    @property
    def shown(self) -> range:
        return range(1, (self.current or self.done) + 1)


def step_policy(policy: Policy) -> Policy:
    return replace(policy, tries=TRIES)


def steps_of(work: Work) -> Steps | None:
    """None until the student has asked for them. A finished problem keeps those that were tried."""
    steps = work.variant.steps
    if not steps or draft_key(1, next(iter(steps[0].parts))) not in work.problem.draft:
        return None
    work = replace(work, policy=step_policy(work.policy))
    if work.problem.is_finished:
        return Steps(work, max((attempt.step for attempt in work.attempts), default=0), None)
    for number, step in enumerate(steps, 1):
        if not all(work.is_settled(number, name) for name in step.parts):
            return Steps(work, number - 1, number)
    return Steps(work, len(steps), None)
