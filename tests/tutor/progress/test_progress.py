from tests.clients import text_of
from tests.problems import answer, give
from tutor.models import now
from tutor.progress.timeline import timeline


def test_history_is_in_pages_and_holds_only_ones_own_work(guest, member, session, monkeypatch):
    monkeypatch.setattr("tutor.progress.routes._ON_PAGE", 2)
    for response in ("71.5", "72.5", "73.5"):
        answer(guest, give(session), change=response)
    first, second = text_of(guest.get("/history")), text_of(guest.get("/history/2"))
    assert first.index("73.5") < first.index("72.5") and "71.5" not in first and "Older" in first
    assert "71.5" in second and "Older" not in second
    assert "73.5" not in text_of(member("bob").get("/history"))


def test_the_timeline_rises_with_mastery_and_falls_with_a_lapse(guest, session):
    for response in ["22.1"] * 4 + ["5"] * 2:
        answer(guest, problem := give(session), change=response)
    points = timeline(session, problem.user_id, now()).points
    assert [(point.begun, point.mastered) for point in points] == [(1, 0), (1, 1), (1, 0)]
    assert "Mastery over time" in text_of(guest.get("/progress"))
