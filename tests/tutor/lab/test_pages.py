import re
from datetime import timedelta
from html import unescape
from io import BytesIO

import pytest
import sqlalchemy as sa

from question_bank.bank import builtin
from tests.clients import text_of
from tutor.jobs.table import run_next
from tutor.lab import uploads
from tutor.models import Job, LabUpload

CSV = "pay,years,team\n" + "".join(f"{10 * 1.1**i + i % 3:.2f},{i + 1},{'ab'[i % 2]}\n" for i in range(40))


def upload(client, content=CSV, name="pay.csv"):
    return client.send("/lab/tables", file=(BytesIO(content.encode()), name))


def address_of(client, content=CSV):
    return upload(client, content).request.path


def pictures(response):
    return [unescape(address) for address in re.findall(r'<img src="([^"]+)"', response.text)]


def test_a_stranger_uploads_a_table_and_compares_four_models(client):
    page = client.get(
        address_of(client), query_string={"y": "pay", "x": "years", "also": "team", "base": "2"}
    )
    text = text_of(page)
    for formula in ("pay ~ years", "pay ~ log2(years)", "log2(pay) ~ years", "log2(pay) ~ log2(years)"):
        assert f"{formula} + team" in text
    assert "are not ranked against each other" in text
    assert len(pictures(page)) == 12
    picture = client.get(pictures(page)[-1])
    assert (picture.mimetype, picture.headers["Cache-Control"]) == ("image/svg+xml", "no-store")


def test_a_typed_model_stands_beside_the_four(client):
    text = text_of(client.get(address_of(client), query_string={"formula": "pay ~ years + I(years^2)"}))
    assert "Your model As typed pay ~ years + I(years^2)" in text
    assert "AICc favours your model over the linear model" in text


def test_zeros_stop_only_the_models_that_log_them(client):
    address, menus = address_of(client, CSV + "0,3,a\n"), {"y": "pay", "x": "years"}

    def text(**options):
        return text_of(client.get(address, query_string=menus | options))

    assert (
        "Not fitted: log-linear, log-log. log(pay) has no value in 1 row, because pay is zero on line 42"
        in text()
    )
    assert "Fitted to 41 rows" in text()
    assert "Left out 1 of 41 rows: 1 with no value for log(pay) (line 42)" in text(skip="on")
    assert "changes in (pay + 1), not in pay itself" in text(shift_y="on")
    assert "Not fitted" not in text(skip="on") + text(shift_y="on")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"y": "team", "x": "years"}, "team holds text"),
        ({"y": "pay", "x": "pay"}, "cannot predict itself"),
        ({"y": "pay", "x": "gone"}, "no column called gone"),
        ({"formula": "pay ~ log(years"}, "never closed"),
    ],
)
def test_a_choice_that_cannot_be_fitted_keeps_the_form(client, query, message):
    text = text_of(client.get(address_of(client), query_string=query))
    assert message in text
    assert "Fit the models" in text


def test_names_and_cells_stay_text(client):
    table = CSV.replace("years", "<i>$x$</i>").replace(",a", ",<b>")
    address = upload(client, table, "<u>.csv").request.path
    page = client.get(address, query_string={"y": "pay", "x": "<i>$x$</i>", "also": "team"})
    assert not re.search(r"<i>\$|<u>|“<b>|team<b>", page.text)
    assert "<i>" not in client.get(pictures(page)[0]).text


def test_an_unreadable_file_is_refused_and_not_kept(client, session):
    response = upload(client, "pay,years\n")
    assert (response.status_code, "no rows under the header" in response.text) == (422, True)
    assert session.scalar(sa.select(LabUpload.id)) is None


def test_a_table_is_private_even_once_cached_and_follows_a_guest_into_their_account(client, member):
    page = client.get(address_of(client), query_string={"y": "pay", "x": "years"})
    other = member("ada")
    assert other.get(page.request.full_path).status_code == other.get(pictures(page)[0]).status_code == 404
    client.sign_in("ada")
    assert other.get(page.request.full_path).status_code == 200
    assert "pay.csv is deleted" in text_of(other.send(f"{page.request.path}/delete"))
    assert other.get(pictures(page)[0]).status_code == 404


def test_a_table_expires_and_is_erased(client, session):
    address, day = address_of(client), uploads.LIFETIME + timedelta(seconds=1)
    session.scalars(sa.select(LabUpload)).one().created_at -= day
    session.scalars(sa.select(Job)).one().due_at -= day
    session.commit()
    assert client.get(address).status_code == 404
    assert "pay.csv" not in client.get("/lab").text
    upload(client, name="later.csv")
    assert run_next(session)
    assert session.scalars(sa.select(LabUpload.name)).all() == ["later.csv"]
    assert (
        session.scalar(sa.select(Job.due_at))
        == session.scalar(sa.select(LabUpload.created_at)) + uploads.LIFETIME
    )


def test_uploads_are_bounded_for_a_person_and_for_the_site(client, new_client, monkeypatch):
    assert [upload(client).status_code for _ in range(6)] == [200] * 5 + [422]
    monkeypatch.setattr(uploads, "MAX_SITE_BYTES", 6 * len(CSV))
    assert upload(new_client()).status_code == 200
    assert "no room" in upload(new_client()).text


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_every_scenario_opens_fitted(client):
    for id in builtin().scenarios:
        assert (
            "What the coefficients mean" in client.get(f"/lab?scenario={id}", follow_redirects=True).text
        ), id


@pytest.mark.parametrize("database_kind", ["sqlite"])
def test_a_scenario_has_other_samples_to_download(client):
    first, second = (client.get(f"/lab/scenarios/wages/data?seed={seed}&format=csv").text for seed in (1, 2))
    assert first != second
    assert f"Fitted to {len(second.splitlines()) - 1} rows" in client.get("/lab/scenarios/wages?seed=2").text
    assert client.get("/lab/scenarios/wages?seed=0").status_code == 404
    assert client.get("/lab/scenarios/wages?base=7").status_code == 400


def test_a_curve_is_drawn_without_a_band_that_is_too_wide_to_show(client):
    address = address_of(client, "y,x\n14.5,3.4\n8.1,4.3\n11.7,6.2\n")
    page = client.get(address, query_string={"formula": "y ~ x"})
    assert "its band is too wide to show" in unescape(page.text)
