import pytest

from whosaid.model.problems import redact


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://host/my file.json?sig=secret&a=b", "https://host/my file.json"),
        ("https://host/a.json?secret", "https://host/a.json"),
        ("s3://key:sec/ret@bucket/a.json", "s3://bucket/a.json"),
        ("ftp://me:p@ss@host/a.json", "ftp://host/a.json"),
        ("az://box/a.json?sig=secret", "az://box/a.json"),
        ("s3://bucket/take-?.json", "s3://bucket/take-?.json"),
        ("http://host:8080/me@work.json", "http://host:8080/me@work.json"),
    ],
)
def test_credentials_go_and_the_rest_of_a_url_stays(url, shown):
    assert redact(url) == shown
