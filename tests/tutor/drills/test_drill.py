import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
import sqlalchemy as sa

from question_bank.bank import builtin
from tests.clients import PASSWORD, hidden_field, text_of
from tests.problems import answer, give, known_variant
from tutor.models import Attempt, Problem, Status, StoredVariant, User


def count(session, model):
    return session.scalar(sa.select(sa.func.count()).select_from(model))


def test_only_a_post_makes_a_guest(client, session):
    for path in ("/", "/practice", "/practice?skill=log-rules", "/skills", "/progress"):
        assert client.get(path).status_code == 200
    assert count(session, User) == 0
    assert "Check" in text_of(client.send("/practice"))
    assert (count(session, User), count(session, Problem)) == (1, 1)


def test_coming_back_resumes_the_same_problem(client):
    first = client.send("/practice", skill="log-rules", follow=False).location
    assert client.get("/practice?skill=log-rules").location == first
    assert client.send("/practice", skill="log-rules", follow=False).location == first
    assert client.send("/practice", skill="percent-change", follow=False).location != first


def test_a_double_click_on_next_makes_one_problem(guest, new_client, session):
    first = guest.send("/practice", follow=False).location

    def click(_):
        tab = new_client()
        tab.set_cookie("logtutor", guest.get_cookie("logtutor").value)
        return tab.send("/practice", leaving=first.rpartition("/")[2], follow=False).location

    with ThreadPoolExecutor(3) as pool:
        (second,) = set(pool.map(click, range(3)))
    assert second != first
    assert (count(session, Problem), count(session, StoredVariant)) == (2, 2)


def test_a_fresh_variant_is_of_the_same_question(guest, session):
    guest.send("/practice")
    first = session.scalars(sa.select(Problem)).one()
    guest.send("/practice", leaving=first.id, question=first.stored_variant.question)
    assert session.scalars(sa.select(StoredVariant.question)).all() == [first.stored_variant.question] * 2


def test_an_unknown_skill_question_or_software_is_refused(client, session):
    assert client.send("/practice", skill="juggling").status_code == 404
    assert client.send("/practice", question="juggling").status_code == 404
    assert client.send("/software", style="abacus").status_code == 400
    assert count(session, User) == 0


def test_new_variants_use_the_students_software(client):
    client.send("/software", style="stata")
    assert "P>|t|" in text_of(client.send("/practice", question="exact-change-from-output"))


def test_secrets_reach_the_page_only_when_they_are_due(guest, session):
    problem = give(session)
    first_hint, second_hint = known_variant("exact-change").hints

    def secrets_in(page):
        # Tokens and icons are full of digits.
        html = re.sub(r'<svg.*?</svg>|<input type="hidden"[^>]*>', "", page.text)
        return [secret for secret in (first_hint, second_hint, "22.1", "Exponentiating") if secret in html]

    assert secrets_in(guest.get(f"/problems/{problem.id}")) == []
    assert secrets_in(answer(guest, problem, change="20")) == []
    assert secrets_in(guest.get("/progress")) == []
    assert secrets_in(answer(guest, problem, "/hints/2")) == []
    assert secrets_in(answer(guest, problem, "/hints/1")) == [first_hint]
    assert secrets_in(answer(guest, problem, "/solution")) == [first_hint, "22.1", "Exponentiating"]


def test_feedback_names_the_mistake_and_the_comparison_waits_for_the_end(guest, session):
    problem = give(session)
    comparison = known_variant("exact-change").parts["change"].comparison()
    page = text_of(answer(guest, problem, change="122.1"))
    assert builtin().diagnosis_name("ratio-for-change") in page and comparison not in page
    assert comparison in text_of(answer(guest, problem, change="22.1"))


def test_what_was_typed_survives_a_typo_a_hint_and_a_stale_page(guest, session):
    problem = give(session)
    page = answer(guest, problem, change="22.1 +")
    assert 'value="22.1 +"' in page.text and "does not count as a try" in text_of(page)
    assert 'value="17"' in answer(guest, problem, "/hints/1", change="17").text

    token = hidden_field(page, "token")
    answer(guest, problem, token=token, change="5")
    assert "already been sent" not in text_of(answer(guest, problem, token=token, change="5"))
    page = answer(guest, problem, token=token, change="6")
    assert 'value="6"' in page.text and "already been sent" in text_of(page)
    assert "tried that answer already" in text_of(answer(guest, problem, change="5"))
    assert count(session, Attempt) == 1


def test_a_script_gets_the_marked_page_without_a_redirect(guest, session):
    problem = give(session)
    path = f"/problems/{problem.id}"

    def check(response):
        fields = {f"answer-{problem.id}-0-change": response, "in_place": 1}
        page = guest.send(path, fields, token=response, follow=False)
        assert page.status_code == 200
        return text_of(page)

    assert "does not count as a try" in check("22.1 +")
    assert "does not count as a try" not in text_of(guest.get(path))
    assert builtin().diagnosis_name("ratio-for-change") in check("122.1")
    assert "Correct" in (marked := check("22.1")) and marked in text_of(guest.get(path))
    assert count(session, Attempt) == 2


def test_typed_markup_stays_text(guest, session):
    problem = give(session)
    typed = '"><b>{{ 7*7 }}'
    preview = guest.send(f"/problems/{problem.id}/preview/0/change", {f"answer-{problem.id}-0-change": typed})
    page = answer(guest, problem, change=typed)
    assert "<b>" not in page.text + preview.text
    assert typed in unescape(page.text)


def test_a_preview_reads_an_answer_and_records_nothing(guest, session):
    problem = give(session)
    path, field = f"/problems/{problem.id}/preview/0/change", f"answer-{problem.id}-0-change"
    right, wrong = (guest.send(path, {field: typed}).text for typed in ("22.1", "31.7"))
    assert "<math" in right and right.replace("22.1", "31.7") == wrong
    assert count(session, Attempt) == 0
    assert guest.send(f"/problems/{problem.id}/preview/9/change").status_code == 404


def test_every_kind_of_part_can_be_answered_from_its_fields(guest, session):
    problem = give(session, "every-kind")
    page = answer(
        guest,
        problem,
        scale="a",
        change=["22.1", "percent", "higher"],
        factor="1.22",
        interval=["10.5", "35.0"],
        expanded="ln u + ln v",
        facts=["c", "a"],
        reading="a",
        working="ln(u^2) + ln(v)\r\n\r\n2 ln(u) + ln(v)\r\n",
    )
    assert session.scalar(sa.select(Problem.status)) == Status.UNAIDED, text_of(page)
    assert "style=" not in page.text.replace("data-style=", "").replace("displaystyle=", "")


def test_an_exhibits_files_are_cached_and_only_for_those_who_were_set_it(guest, member, session):
    problem = give(session, "every-kind")
    addresses = re.findall(r'"(/variants/[^"]+)"', guest.get(f"/problems/{problem.id}").text)
    plot, data = (next(unescape(a) for a in addresses if word in a) for word in ("/plot", "csv"))
    picture, download = guest.get(plot), guest.get(data)
    assert picture.mimetype == "image/svg+xml"
    assert picture.cache_control.private and picture.cache_control.immutable
    assert download.headers["Content-Disposition"].startswith("attachment")
    assert guest.get(plot.replace("/plot", "/absent")).status_code == 404
    assert member("bob").get(plot).status_code == 404


@pytest.mark.parametrize("has_account", [False, True])
def test_a_guests_work_follows_them_into_an_account(new_client, member, session, has_account):
    if has_account:
        member("ada")
    guest = new_client()
    guest.send("/software", style="r")
    problem = give(session)
    answer(guest, problem, change="17.5")
    guest.send("/sign-in" if has_account else "/sign-up", username="ada", password=PASSWORD)

    elsewhere = new_client()
    elsewhere.sign_in("ada")
    assert "17.5" in text_of(elsewhere.get("/history"))
    assert count(session, User) == 1


def test_old_work_outlives_its_question(guest, session):
    problem = give(session)
    assert problem.stored_variant.question not in builtin().questions
    answer(guest, problem, change="20%")
    answer(guest, problem, change="22.1%")
    page = text_of(guest.get(f"/problems/{problem.id}"))
    assert "20% Nearly" in page and "22.1% Correct" in page and "Another like this" not in page
