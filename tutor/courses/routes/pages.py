"""What these routes share."""

from functools import partial

from tutor.web.pages import page_in

page = partial(page_in, "courses")
