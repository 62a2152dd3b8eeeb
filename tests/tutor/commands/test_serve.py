import re
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from tests.clients import PASSWORD


def fill_in(address, **fields):
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
    token = re.search(r'name="csrf_token" value="([^"]+)"', browser.open(address).read().decode())[1]
    return browser.open(address, urlencode({"csrf_token": token, **fields}).encode()).read().decode()


def test_the_printed_links_make_an_administrator_and_let_them_back_in(server):
    link = re.search(r"http\S+/first-admin/\S+", server.output)[0]
    assert "administrator" in fill_in(link, username="ada", password=PASSWORD)

    link = server.run("reset-password", "Ada").stdout.strip()
    assert link.startswith(server.url)
    assert "Your password is changed" in fill_in(link, password="granite violin tuesday")

    server.stop()
    assert "first-admin" not in server.start().output


def test_a_busy_port_and_an_unknown_user_each_get_one_line(server):
    for arguments, cause in [
        (("serve", "--port", str(server.port)), "in use"),
        (("reset-password", "bob"), "'bob'"),
    ]:
        result = server.run(*arguments)
        (line,) = result.stderr.splitlines()
        assert result.returncode == 1 and cause in line


def test_two_servers_with_several_workers_share_one_site(start_server, new_database, database_kind):
    settings = new_database(database_kind)
    first, second = start_server(settings, workers=2), start_server(settings)
    fill_in(f"{first.url}/sign-up", username="ada", password=PASSWORD)
    assert 'href="/account"' in fill_in(f"{second.url}/sign-in", username="ada", password=PASSWORD)
