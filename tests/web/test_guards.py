"""Each guard, against a server that the tests start."""

import re
import socket
from contextlib import suppress

import pytest
from click.testing import CliRunner

from bayeswork.cli import main
from bayeswork.web.routes import REQUEST_BYTES

API = [
    ("GET", "/api/start"),
    ("GET", "/api/files"),
    ("GET", "/api/files/lawn.bif"),
    ("PUT", "/api/files/new.bayes"),
    ("POST", "/api/answers"),
]
PAGE = [("GET", "/"), ("GET", "/scripts/main.js")]


def cookie_of(server):
    return server.request("GET", f"/?token={server.token}").headers["Set-Cookie"]


@pytest.mark.parametrize(("method", "path"), API + PAGE)
@pytest.mark.parametrize("authorization", [None, "Bearer ", "Bearer wrong", "Bearer é"])
def test_nothing_is_given_without_the_token(server, method, path, authorization):
    assert server.request(method, path, Authorization=authorization).status == 403


def test_a_wrong_token_gets_a_page_that_asks_for_it(server):
    reply = server.request("GET", "/?token=wrong", Cookie=cookie_of(server).partition(";")[0])
    assert reply.status == 403
    assert 'name="token"' in reply.text
    assert "Set-Cookie" not in reply.headers


def test_the_cookie_opens_the_page_and_nothing_else(server):
    cookie, _, attributes = cookie_of(server).partition(";")
    assert "HttpOnly" in attributes
    assert server.token not in cookie
    assert server.request("GET", "/", Authorization=None, Cookie=cookie).status == 200
    for method, path in API:
        assert server.request(method, path, Authorization=None, Cookie=cookie).status == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:{}", 200),
        ("other.test:{}", 403),
        ("127.0.0.1.other.test:{}", 403),
        ("127.0.0.1:{}0", 403),
        ("127.0.0.1", 403),
    ],
)
def test_the_host_must_be_this_server(server, host, status):
    for path in ("/api/files", f"/?token={server.token}"):
        assert server.request("GET", path, Host=host.format(server.port)).status == status


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://127.0.0.1:{}", 200),
        ("http://other.test:{}", 403),
        ("http://127.0.0.1:{}0", 403),
        ("https://127.0.0.1:{}", 403),
        ("null", 403),
    ],
)
def test_the_origin_must_be_the_page(server, origin, status):
    reply = server.request("GET", "/api/files", Origin=origin.format(server.port))
    assert reply.status == status
    assert "Access-Control-Allow-Origin" not in reply.headers


@pytest.mark.parametrize("path", ["/?token={}", "/", "/api/files", "/missing?token={}"])
def test_every_reply_has_the_policy(server, path):
    policy = server.request("GET", path.format(server.token)).headers["Content-Security-Policy"]
    rules = dict(rule.split(" ", 1) for rule in policy.split("; "))
    assert rules["default-src"] == rules["frame-ancestors"] == rules["base-uri"] == "'none'"
    assert rules["script-src"] == rules["connect-src"] == rules["form-action"] == "'self'"
    assert not re.search(r"https?:|\*", policy)


def test_a_request_that_says_it_is_too_large_is_refused_unread(server):
    for method, path in API[-2:]:
        assert server.request(method, path, Content_Length=str(REQUEST_BYTES + 1)).status == 413


def test_a_request_that_turns_out_too_large_is_refused(server, folder):
    chunks = iter([b"#" * REQUEST_BYTES, b"#"])
    assert server.request("PUT", "/api/files/large.bayes", chunks).status == 413
    assert not (folder / "large.bayes").exists()


@pytest.mark.parametrize(
    ("job", "body"),
    [
        ("answers", "{"),
        ("answers", "[]"),
        ("answers", "[" * 10_000),
        ("answers", "{}"),
        ("answers", '{"text": 1}'),
        ("answers", '{"source": "x"}'),
        ("answers", '{"text": "", "depth": "deep"}'),
        ("answers", '{"text": "", "folder": "/"}'),
        ("guess", '{"text": "", "at": 0, "guesses": [1]}'),
        ("warm_up", "{}"),
    ],
    ids=lambda text: text[:40],
)
def test_a_malformed_request_is_refused(server, job, body):
    assert server.request("POST", f"/api/{job}", body).status == 400


def test_a_problem_reads_the_folder_only_when_allowed(server):
    text = 'cases "marks.csv"\nP(grade = A)'
    assert "0.6667" in server.job("answers", text=text, files=True).text
    assert server.job("answers", text=text).json["error"]["kind"] == "file"


@pytest.fixture(scope="module")
def links(folder):
    with suppress(OSError):
        (folder / "up").symlink_to(folder.parent)
    if not (folder / "up").is_symlink():
        pytest.skip("this system makes no symbolic links")
    for name in ("private.csv", "private.bayes", "unmade.bayes"):
        (folder / f"link-to-{name}").symlink_to(folder.parent / name)


@pytest.mark.parametrize(
    "name", ["../private.csv", "{}/private.csv", "link-to-private.csv", "up/private.csv", "../none"]
)
@pytest.mark.parametrize(
    "line",
    ['cases "{}"', 'network "{}"', 'x[] ~ choice(a, b) with replacement\nobserve x from "{}"'],
)
def test_a_problem_reads_no_file_outside_the_folder(server, folder, links, name, line):
    reply = server.job("answers", text=line.format(name.format(folder.parent)), files=True)
    assert reply.json["error"]["cause"].endswith("is outside this folder")


@pytest.mark.parametrize(
    "name",
    ["..%2Fprivate.bayes", "../private.bayes", "link-to-private.bayes", "link-to-unmade.bayes"],
)
def test_no_file_outside_the_folder_is_opened_or_saved(server, folder, links, name):
    for method in ("GET", "PUT"):
        reply = server.request(method, f"/api/files/{name}", "x = 1" if method == "PUT" else None)
        assert reply.status in (404, 405, 422)
        assert "secret" not in reply.text
    assert (folder.parent / "private.bayes").read_text() == "# secret\n"
    assert not (folder.parent / "unmade.bayes").exists()


def test_only_the_pages_own_files_are_served(server):
    for path in ("/../routes.py", "/%2e%2e/routes.py", "/marks.csv"):
        assert server.request("GET", f"{path}?token={server.token}").status == 404


@pytest.mark.parametrize(
    "name", ["run.py", ".hidden.bayes", "marks.csv", "a%00.bayes", "c:x.bayes"]
)
def test_only_problems_and_networks_are_opened_or_saved(server, name):
    assert server.request("PUT", f"/api/files/{name}", "x = 1").status == 422
    assert server.request("GET", f"/api/files/{name}").status == 422


def test_a_file_is_replaced_only_in_the_version_that_was_seen(server, folder):
    path, file = "/api/files/quiz.bayes", folder / "quiz.bayes"
    seen = server.request("PUT", path, "x = 1").json["version"]
    assert server.request("GET", path).json["version"] == seen
    assert server.request("PUT", path, "x = 2").status == 412
    file.write_text("x = 3")
    clash = server.request("PUT", path, "x = 2", If_Match=seen).json["clash"]
    assert file.read_text() == "x = 3"
    assert server.request("PUT", path, "x = 2", If_Match=clash).status == 200
    assert file.read_text() == "x = 2"


def test_a_refusal_comes_with_its_place(server):
    reply = server.job("answers", text="x ~ choice(red, blue)\nP(x = rde) # \ud800")
    assert reply.json["error"]["place"] == {"line": 2, "column": 7, "width": 3, "file": ""}


def test_the_command_refuses_a_missing_file(folder):
    result = CliRunner().invoke(main, ["serve", str(folder / "lawm.bif"), "--no-browser"])
    assert result.exit_code == 1
    assert 'did you mean "lawn.bif"?' in result.stderr


def test_the_command_refuses_a_port_in_use(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(main, ["serve", str(folder), "--port", port, "--no-browser"])
    assert result.exit_code == 1
    assert f"cannot listen on port {port}" in result.stderr
