from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

LIBRARY = """import time
began = time.monotonic()
time.sleep(0.2)
ended = time.monotonic()
"""


def test_a_sites_threads_load_libraries_one_at_a_time(app, tmp_path, monkeypatch):
    names = [f"slow_library_{tmp_path.name}_{number}" for number in range(3)]
    for name in names:
        (tmp_path / f"{name}.py").write_text(LIBRARY)
    monkeypatch.syspath_prepend(tmp_path)
    with ThreadPoolExecutor(len(names)) as threads:
        libraries = sorted(threads.map(__import__, names), key=lambda library: library.began)
    assert all(earlier.ended <= later.began for earlier, later in pairwise(libraries))
