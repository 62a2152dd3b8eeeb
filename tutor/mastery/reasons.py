"""The tutor's reasons, in words."""

from question_bank.bank import Bank
from tutor.mastery.policy import Why

_REASONS = {
    Why.START: "You are ready for a new skill: *{skill}*.",
    Why.LEARN: "You are still working on *{skill}*. Skills stick better when they take turns.",
    Why.RELEARN: "You had mastered *{skill}*, but it has slipped. A little practice will bring it back.",
    Why.EASIER: "*{skill}* has been hard going, so this is one of its easiest questions.",
    Why.STEP_BACK: "*{about}* has been hard going, so this steps back to a skill that it needs: *{skill}*.",
    Why.MISTAKE: "This tests a mistake that you made earlier: *{about}*.",
    Why.REVIEW: "*{skill}* is due for review. Get it right, and the next review will be further off.",
    Why.CONFIRM: "The placement check skipped *{skill}*. This makes sure of it.",
    Why.KEEP_FRESH: "You have mastered every skill, and nothing is due. You last saw *{skill}* longest ago.",
    Why.CHOSEN: "You chose *{skill}*. This question suits how you are doing in it.",
    Why.AGAIN: "You asked for this question.",
    Why.PLACEMENT: "If you get this right, you skip *{skill}* and all that it builds on.",
}


def reason(bank: Bank, why: str, skill: str, about: str | None) -> str:
    """One or two sentences of Markdown."""

    def name(id: str) -> str:
        return bank.skills[id].title if id in bank.skills else bank.diagnosis_name(id)

    return _REASONS[Why(why)].format(skill=name(skill), about=about and name(about))
