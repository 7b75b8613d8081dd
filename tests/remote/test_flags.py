"""What `gen` writes for the remote flags, and what it refuses."""

import pytest

from tests.generator.support import LEAN, build_flags, snapshot
from tflibs.cli import main

LEAN_FLAGS = " ".join(LEAN)
COMMON = ["--remote_local_fallback", "--incompatible_strict_action_env"]


def added(base, flags):
    without = build_flags(base)
    return [flag for flag in build_flags(f"{base} {flags}") if flag not in without]


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1:8080",
        "https://cache.example/a/b",
        "grpc://[::1]:9092",
        "grpcs://c.example",
    ],
)
def test_a_cache(url):
    assert added(LEAN_FLAGS, f"--remote-cache {url}") == [f"--remote_cache={url}", *COMMON]


def test_an_executor():
    url = "grpcs://build.example:443"
    assert added(LEAN_FLAGS, f"--remote-executor {url}") == [f"--remote_executor={url}", *COMMON]


def test_the_users_path_stays_out_of_the_keys():
    strict = "--incompatible_strict_action_env"
    assert strict in added("--tf 2.15", "--remote-cache http://c.example")
    assert build_flags(f"{LEAN_FLAGS} --remote-cache http://c.example").count(strict) == 1


def test_a_release_that_looks_for_python_keeps_the_users_path():
    flags = added("--tf 2.4", "--remote-cache http://c.example")
    assert flags == ["--remote_cache=http://c.example", "--remote_local_fallback"]


def test_the_urls_are_stored(tmp_path):
    remote = ["--remote-cache", "grpc://c.example", "--remote-executor", "grpc://e.example"]
    assert main(["gen", *LEAN, *remote, "--out", str(tmp_path)]) == 0
    (tmp_path / ".bazelrc").unlink()
    assert main(["gen", "--out", str(tmp_path)]) == 0
    lines = (tmp_path / ".bazelrc").read_text().splitlines()
    assert "build --remote_cache=grpc://c.example" in lines
    assert "build --remote_executor=grpc://e.example" in lines


@pytest.fixture
def refusal(tmp_path, capsys):
    def run(*arguments):
        before = snapshot(tmp_path)
        assert main(["gen", "--out", str(tmp_path), *arguments]) == 2
        assert snapshot(tmp_path) == before
        (line,) = capsys.readouterr().err.splitlines()
        return line

    return run


@pytest.mark.parametrize("flag", ["--remote-cache", "--remote-executor"])
@pytest.mark.parametrize(
    "url",
    ["grpcs://me:SECRET@c.example", "grpcs://SECRET@c.example/", "https://me:SECRET@c.example"],
)
def test_credentials_are_refused_and_not_shown(refusal, flag, url):
    line = refusal(*LEAN, flag, url)
    assert "belongs in ~/.bazelrc" in line
    assert "SECRET" not in line


def test_credentials_in_the_stored_choices_are_refused_too(refusal, tmp_path):
    assert main(["gen", *LEAN, "--out", str(tmp_path)]) == 0
    with (tmp_path / "tflibs.yaml").open("a") as file:
        file.write("remote_cache: https://me:SECRET@c.example\n")
    line = refusal()
    assert "belongs in ~/.bazelrc" in line
    assert "SECRET" not in line


@pytest.mark.parametrize(
    ("flag", "url"),
    [
        ("--remote-cache", "https://c.example/?token=1"),
        ("--remote-cache", "c.example:8080"),
        ("--remote-cache", "http://c.example --remote_header=a=b"),
        ("--remote-cache", "http://c.example\nbuild --copt=-w"),
        ("--remote-executor", "http://e.example"),
    ],
)
def test_a_malformed_url_is_refused(refusal, flag, url):
    assert f"{flag} cannot be" in refusal(*LEAN, flag, url)


def test_builds_that_cannot_use_a_server_are_refused(refusal):
    assert "lean" in refusal("--tf", "2.14", "--remote-executor", "grpc://e.example")
    assert "1.14" in refusal("--tf", "1.13", "--remote-cache", "http://c.example")
    assert "gRPC cache" in refusal("--tf", "2.1", "--remote-cache", "grpc://c.example")
    both = ("--remote-cache", "http://c.example", "--remote-executor", "grpc://e.example")
    assert "HTTP cache beside" in refusal(*LEAN, *both)
