"""The addresses that a platform is given."""

from urllib.parse import urlencode

import sqlalchemy as sa
from flask import g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tutor.accounts.links import site_url
from tutor.db import db
from tutor.jobs.table import ask
from tutor.lti import keys, launches, platform_keys, registration
from tutor.lti.addresses import origins_of
from tutor.lti.errors import NoEntry
from tutor.lti.routes.pages import entrance, page
from tutor.models import Launch, Platform, RegistrationLink, now
from tutor.web import proxy
from tutor.web.access import allow, anyone
from tutor.web.frames import cookie_options, is_framed
from tutor.web.security import csrf
from tutor.web.sessions import cookie_name, digest
from tutor.web.throttle import HOUR, Limit

blueprint = entrance("lti", "/lti")
csrf.exempt(blueprint)  # other sites send these forms; each has its own proof
_LAUNCHES = Limit("launches", 50_000, HOUR, "Too many launches have come from your network. Wait {wait}.")


def _cookie_of(launch: Launch) -> str:
    return cookie_name(f"launch-{launch.state[:8]}")  # one page may hold several launches at once


def began_here(launch: Launch) -> bool:
    return digest(request.cookies.get(_cookie_of(launch), "")) == launch.cookie_hash


def send_back(launch: Launch, reply: dict[str, str], *, at_once: bool = True) -> ResponseReturnValue:
    g.form_origins = origins_of(launch.platform)
    return page("send_back", reply=reply, at_once=at_once)


@blueprint.get("/jwks")
@allow(anyone)
def jwks() -> ResponseReturnValue:
    return jsonify(keys=[key.jwk for key in keys.published(db.session)])


@blueprint.route("/login", methods=["GET", "POST"])
@allow(anyone)
def login() -> ResponseReturnValue:
    begun, secret = launches.begin(db.session, request.values)
    _LAUNCHES.spend(db.session, proxy.network())
    db.session.commit()
    response = redirect(url_for(".check_cookie", state=begun.state), 303)
    options = cookie_options(framed=is_framed())
    response.set_cookie(_cookie_of(begun), secret, launches.TO_FINISH, httponly=True, **options)
    return response


@blueprint.get("/launches/<state>")
@allow(anyone)
def check_cookie(state: str) -> ResponseReturnValue:
    """Before the platform is asked to sign anything, so that a new window can use the same hints."""
    begun = launches.find(db.session, state)
    if begun.reply:
        return send_back(begun, begun.reply)
    if not began_here(begun):
        again = f"{url_for('.login')}?{urlencode(begun.hints | {'frame': state})}"
        return page("new_window", again=again, is_window=begun.frame_state is not None)
    asking = {name: value for name, value in begun.hints.items() if name != "iss"}
    asking |= {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
    asking |= {"client_id": begun.platform.client_id, "state": state, "nonce": begun.nonce}
    asking["redirect_uri"], url = site_url(db.session, "lti.launch"), begun.platform.login_url
    return redirect(url + ("&" if "?" in url else "?") + urlencode(asking), 303)


@blueprint.route("/launch", methods=["GET", "POST"])
@allow(anyone)
def launch() -> ResponseReturnValue:
    """Another site's POST brings no cookies. They come with the GET that follows, where people sign in."""
    if error := request.values.get("error"):
        raise NoEntry("The LMS did not sign you in", f"It said “{error[:60]}”. Sign in to it, and try again.")
    if "id_token" not in request.form:
        raise NoEntry("This address is opened by an LMS")
    begun = launches.find(db.session, request.form.get("state", ""), launches.TO_SIGN)
    ticket = launches.accept(db.session, begun, request.form["id_token"])
    db.session.commit()
    return redirect(url_for("arriving.arrive", state=begun.state, ticket=ticket), 303)


@blueprint.route("/register/<token>", methods=["GET", "POST"])
@allow(anyone)
def register(token: str) -> ResponseReturnValue:
    link = db.session.get(RegistrationLink, digest(token))
    if link is None or link.expires_at < now() or not link.issuer.is_admin:
        raise NoEntry("This registration link has been used or has expired", "Make a new one.")
    g.frame_origins = link.origins
    if not (url := request.args.get("openid_configuration")):
        raise NoEntry(
            "This link is for your LMS", "Paste it where the LMS asks for a dynamic registration URL."
        )
    bearer = request.args.get("registration_token", "")
    platform, endpoint = registration.read_offer(db.session, link, url, bearer)
    if request.method == "GET":
        return page("register", platform=platform, origins=origins_of(platform))
    registration.register(db.session, platform, endpoint, bearer)
    if db.session.scalar(sa.select(Platform).filter_by(issuer=platform.issuer, client_id=platform.client_id)):
        raise NoEntry("This LMS is registered already", "There is nothing more to do.")
    db.session.delete(link)
    db.session.add(platform)
    db.session.flush()
    ask(db.session, platform_keys.refresh, platform.id)
    db.session.commit()
    return page("register", platform=platform, done=True)
