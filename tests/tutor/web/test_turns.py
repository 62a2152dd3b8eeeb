from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from time import sleep

import pytest

from tutor.web.turns import Turns


def at_once(app, count):
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(lambda number: app({"number": number}, None), range(count)))


def test_quick_requests_do_not_overlap():
    running = set()

    def app(environ, start_response):
        running.add(environ["number"])
        sleep(0.002)
        company = len(running)
        running.remove(environ["number"])
        return company

    assert at_once(Turns(app, seconds=60), 8) == [1] * 8


def test_slow_requests_let_the_others_in():
    everyone = Barrier(4, timeout=60)
    assert sorted(at_once(Turns(lambda *_: everyone.wait(), seconds=0.01), 4)) == [0, 1, 2, 3]


def test_a_request_that_fails_gives_up_its_turn():
    app = Turns(lambda environ, _: 1 / environ["number"], seconds=60)
    with pytest.raises(ZeroDivisionError):
        app({"number": 0}, None)
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(app, {"number": 2}, None).result(timeout=30) == 0.5
