from tests.clients import text_of
from tests.problems import answer, give
from tutor.progress.standing import standings


def test_a_skill_becomes_secure_and_can_slip(guest, session):
    labels = []
    for response in ["22.1"] * 4 + ["5"] * 2:
        problem = give(session)
        answer(guest, problem, change=response)
        labels.append(standings(session, problem.user_id)["log-y-slope"].label)
    assert labels == ["Started", "Getting there", "Getting there", "Secure", "Secure", "Getting there"]


def test_history_is_in_pages_and_holds_only_ones_own_work(guest, member, session, monkeypatch):
    monkeypatch.setattr("tutor.progress.routes._ON_PAGE", 2)
    for response in ("71.5", "72.5", "73.5"):
        answer(guest, give(session), change=response)
    first, second = text_of(guest.get("/history")), text_of(guest.get("/history/2"))
    assert first.index("73.5") < first.index("72.5") and "71.5" not in first and "Older" in first
    assert "71.5" in second and "Older" not in second
    assert "73.5" not in text_of(member("bob").get("/history"))
