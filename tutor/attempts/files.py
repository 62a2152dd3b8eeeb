"""A variant's plots and downloads: stored ahead of need for a quiz, and otherwise made when asked for."""

import gzip
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from urllib.parse import urlencode
from uuid import UUID

from flask import Response, abort, request, send_file
from sqlalchemy.orm import Session

from question_bank import exhibits
from tutor.attempts.variants import load_variant
from tutor.db import db
from tutor.models import VariantFile
from tutor.web.assets import FOREVER


def make_files(session: Session, variant_id: UUID) -> list[VariantFile]:
    """Every file that the variant's exhibits link to, for the caller to store."""
    return [
        VariantFile(
            variant_id=variant_id,
            address=_address(name, options),
            mimetype=file.mimetype,
            filename=file.filename,
            gzipped=gzip.compress(file.content),
        )
        for name, data in load_variant(session, variant_id).exhibits.items()
        for options in exhibits.file_options(data)
        for file in [exhibits.to_file(data, options)]
    ]


def send_variant_file(variant_id: UUID, name: str) -> Response:
    """The file that the request's query names. The route has checked who may see it."""
    try:
        file = _gzipped_file(variant_id, name, frozenset(request.args.items()))
    except LookupError:
        abort(404)
    if request.accept_encodings["gzip"]:
        response = send_exhibit(file)
        response.content_encoding = "gzip"
    else:
        response = send_exhibit(replace(file, content=gzip.decompress(file.content)))
    response.vary.add("Accept-Encoding")
    return response


def send_exhibit(file: exhibits.File) -> Response:
    response = send_file(BytesIO(file.content), file.mimetype, bool(file.filename), file.filename)
    response.headers["Cache-Control"] = f"private, {FOREVER}"
    # A plot is an SVG with styles of its own, and may do nothing else.
    response.headers["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    return response


@lru_cache(maxsize=512)
def _gzipped_file(variant_id: UUID, name: str, options: frozenset[tuple[str, str]]) -> exhibits.File:
    if stored := db.session.get(VariantFile, (variant_id, _address(name, dict(options)))):
        return exhibits.File(stored.gzipped, stored.mimetype, stored.filename)
    file = exhibits.to_file(load_variant(db.session, variant_id).exhibits[name], dict(options))
    return replace(file, content=gzip.compress(file.content))


def _address(name: str, options: Mapping[str, str]) -> str:
    return f"{name}?{urlencode(sorted(options.items()))}"
