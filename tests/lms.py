"""An LMS on loopback. Open edX's code signs its launches, issues its tokens and reads deep links.

The pages, paging, gradebook and registration around that are ours, as edX's need the rest of Open edX.
"""

import threading
from datetime import datetime
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from django.conf import settings
from flask import Flask, abort, render_template_string, request
from pylti1p3.dynamic_registration import generate_key_pair
from werkzeug.serving import make_server

from tutor.lti.messages import COLUMN_SCOPE, ROSTER_SCOPE, SCORE_SCOPE, SPEC

if not settings.configured:
    settings.configure(PLATFORM_NAME="Test LMS")

from lti_consumer.data import Lti1p3LaunchData
from lti_consumer.lti_1p3.consumer import LtiAdvantageConsumer
from lti_consumer.lti_1p3.key_handlers import PlatformKeyHandler
from lti_consumer.utils import get_data_from_cache

ROLES = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_POST = """<form method=post action="{{ url }}">{% for name, value in fields.items() %}
<input type=hidden name="{{ name }}" value="{{ value }}">{% endfor %}</form>
<script>document.forms[0].submit()</script>"""


@cache
def key_pair(number):
    return generate_key_pair(2048)


@cache
def signer(number):
    return PlatformKeyHandler(key_pair(number)[0], f"key-{number}")  # loading a key is slow


class Lms:
    def __init__(self, tool_url="", tool_key=None):
        self.tool_url, self.tool_key, self.key_number, self.port = tool_url, tool_key, 0, 0
        self.members, self.links, self.columns, self.scores, self.requests = [], [], [], [], []
        self.context, self.roles = "course-1", {}  # by user: roles to send in place of edX's
        self.instead = {}  # by path: a function whose reply is sent in place of the usual one
        self.app = self._app()
        self.start()
        self.url = f"http://localhost:{self.port}"

    def start(self):
        self._server = make_server("127.0.0.1", self.port, self.app, threaded=True)
        self.port = self._server.port
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def details(self):
        """What an administrator types."""
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("login", "token", "keys")}
        ids = {"issuer": self.url, "client_id": "tool", "deployments": "1"}
        return {"name": "Test LMS", "origins": self.url} | ids | urls

    def consumer(self):
        launch = f"{self.tool_url}/lti/launch"
        key = {"tool_key": self.tool_key}
        if not self.tool_key:
            key = {"tool_keyset_url": f"http://127.0.0.1:{urlsplit(launch).port}/lti/jwks"}
        login = f"{self.tool_url}/lti/login"
        consumer = LtiAdvantageConsumer(self.url, login, launch, "tool", "1", None, None, [launch], **key)
        consumer.key_handler = signer(self.key_number)
        consumer.enable_deep_linking(launch, f"{self.url}/chosen")
        return consumer

    def begin(self, who, role="student", link=None, pick=False, email=None):
        """The address that a launch begins at. `link` is an index of `links`."""
        kind = "LtiDeepLinkingRequest" if pick else "LtiResourceLinkRequest"
        data = Lti1p3LaunchData(
            who, role, "1", f"link-{link}", message_type=kind, email=email, deep_linking_content_item_id=link
        )
        return self.consumer().prepare_preflight_url(data)

    def sign(self, asked):
        data, consumer = get_data_from_cache(asked["lti_message_hint"]), self.consumer()
        consumer.set_user_data(
            data.user_id, data.user_role, data.user_id.replace("_", " ").title(), data.email
        )
        if data.user_id in self.roles:
            consumer.lti_claim_user_data[SPEC + "lti/claim/roles"] = self.roles[data.user_id]
        consumer.set_resource_link_claim(data.resource_link_id)
        consumer.set_context_claim(self.context, context_title="Econometrics")
        consumer.enable_nrps(f"{self.url}/members")
        column = None
        if data.deep_linking_content_item_id is not None:
            link = self.links[data.deep_linking_content_item_id]
            consumer.set_dl_content_launch_parameters(link["url"], link["custom"])
            column = link.get("column")
        consumer.enable_ags(f"{self.url}/columns", column, True)
        return consumer.generate_launch_request(asked)

    def signed_for(self, client, *arguments, **options):
        """The form that a test client would be given to post to the tool."""
        login = self.begin(*arguments, **options).removeprefix(self.tool_url)
        asking = client.get(client.get(login).location).location
        return self.sign(dict(parse_qsl(urlsplit(asking).query)))

    def launch(self, client, *arguments, **options):
        fields = self.signed_for(client, *arguments, **options)
        return client.post("/lti/launch", data=fields, follow_redirects=True)

    def take_links(self, token):
        for link in self.consumer().check_and_decode_deep_linking_token(token):
            column = {"column": self._add_column(link["lineItem"])["id"]} if "lineItem" in link else {}
            self.links.append(link | column)

    def enrol(self, who, *roles, **details):
        roles = [ROLES + role for role in roles or ["#Learner"]]
        self.members.append({"user_id": who, "name": who.replace("_", " ").title(), "roles": roles} | details)

    def marks(self, who):
        return [score.get("scoreGiven") for score in self.scores if score["userId"] == who]

    def _add_column(self, fields):
        self.columns.append(fields | {"id": f"{self.url}/columns/{len(self.columns)}?type_id=1"})
        return self.columns[-1]

    def _app(self):
        app = Flask(__name__)

        def require(scope):
            if not self.consumer().check_token(request.authorization.token, [scope]):
                abort(403)

        @app.before_request
        def note():
            self.requests.append(request.path)
            return self.instead.get(request.path, lambda: None)()

        @app.get("/course")
        def course():
            frame = '<iframe title="tool" src="{{ url }}" width="100%" height="700"></iframe>'
            return render_template_string(frame, url=request.args["url"])

        @app.get("/login")
        def login():
            return render_template_string(
                _POST, url=request.args["redirect_uri"], fields=self.sign(request.args)
            )

        @app.get("/keys")
        def keys():
            return self.consumer().get_public_keyset()

        @app.post("/token")
        @app.post("/mod/lti/token.php")  # as Moodle's is
        def token():
            return self.consumer().access_token(request.form)

        @app.post("/chosen")
        def chosen():
            self.take_links(request.form["JWT"])
            return "Link added"

        @app.get("/members")
        def members():
            require(ROSTER_SCOPE)
            start = request.args.get("from", 0, type=int)
            more = {"Link": f'<{self.url}/members?from={start + 2}>; rel="next"'}
            return {"members": self.members[start : start + 2]}, more if self.members[start + 2 :] else {}

        @app.route("/columns", methods=["GET", "POST"])
        def columns():
            require(COLUMN_SCOPE)
            return self.columns if request.method == "GET" else self._add_column(request.json)

        @app.post("/columns/<int:number>/scores")
        def scores(number):
            require(SCORE_SCOPE)
            assert request.args["type_id"] == "1" and datetime.fromisoformat(request.json["timestamp"]).tzinfo
            self.scores.append(request.json)
            return "", 204

        @app.get("/configuration")
        def configuration():
            assert request.authorization.token == "leave"
            paths = {
                "authorization_endpoint": "login",
                "token_endpoint": "token",
                "jwks_uri": "keys",
                "registration_endpoint": "register",
            }
            return {"issuer": self.url} | {name: f"{self.url}/{path}" for name, path in paths.items()}

        @app.post("/register")
        def register():
            assert request.authorization.token == "leave"
            self.registered = request.json
            return {"client_id": "tool", SPEC + "lti-tool-configuration": {"deployment_id": "1"}}

        return app
