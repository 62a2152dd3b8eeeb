"""What every page shares: layout, access, sessions, errors, static files and the answer widgets."""

from flask import Flask

from tutor.web import access, assets, errors, filters, proxy, security, sessions


def init_app(app: Flask) -> None:
    app.jinja_environment = filters.Templates
    vars(app)["ensure_sync"] = lambda function: function  # nothing is async, so no hook need be inspected
    # In this order a request is refused for who sent it before its body is read.
    for concern in (proxy, sessions, access, security, assets, errors, filters):
        concern.init_app(app)
