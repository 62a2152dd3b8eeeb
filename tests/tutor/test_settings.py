from pathlib import Path

import pytest

from tutor.settings import Settings, SiteError, load_settings


def test_the_checkouts_file_changes_nothing():
    assert load_settings({"LOGTUTOR_CONFIG": str(Path(__file__).parents[2] / "config.py")}) == Settings()


def test_the_environment_overrides_the_file(tmp_path):
    (tmp_path / "site.py").write_text('DATA = "/from/file"\nBASE_URL = "https://tutor.example.edu/"')
    settings = load_settings({"LOGTUTOR_CONFIG": str(tmp_path / "site.py"), "LOGTUTOR_DATA": str(tmp_path)})
    assert (settings.data, settings.base_url) == (tmp_path, "https://tutor.example.edu")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('DATABASE = "x"', "sets DATABASE, which is not one of"),
        ('OPEN_SIGN_UP = "perhaps"', "must be True or False"),
        ("GUEST_DAYS = 0", "whole number from 1"),
        ('PROXIES = "nginx"', "PROXIES must look like"),
        ("REQUIRE_TWO_STEP = 'all'", "must be nobody, staff or everyone"),
        ("DATA = 3", "text in quotes"),
        ('BASE_URL = "tutor.example.edu"', "BASE_URL must look like"),
        ("DATA = /var/lib", "Cannot read the settings file"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, message):
    (tmp_path / "site.py").write_text(text)
    with pytest.raises(SiteError, match=message):
        load_settings({"LOGTUTOR_CONFIG": str(tmp_path / "site.py")})


def test_switches_and_numbers_can_come_from_either_place(tmp_path):
    (tmp_path / "site.py").write_text("GUEST_PRACTICE = False\nGUEST_DAYS = 30")
    settings = load_settings({"LOGTUTOR_CONFIG": str(tmp_path / "site.py"), "LOGTUTOR_OPEN_SIGN_UP": "no"})
    assert settings == Settings(guest_practice=False, guest_days=30, open_sign_up=False)
