"""Where TensorFlow and the rules come from."""

import base64
import hashlib
import shutil

import pytest

from tests.generator.support import (
    COMMIT,
    HASH,
    LEAN,
    build_flags,
    calls,
    plan_for,
    repository,
    workspace_calls,
    write_files,
)
from tflibs.support.errors import InputError
from tflibs.workspace.render import render_plan

pytestmark = pytest.mark.usefixtures("rules")

GITHUB = "https://github.com"
MIRROR = "https://example.org/mirror"
TREE = {
    "tensorflow/tensorflow.bzl": "",
    "tensorflow/core/public/version.h": "#define TF_MAJOR_VERSION 2\n#define TF_MINOR_VERSION 14\n",
}


def declared(workspace, name="org_tensorflow"):
    return repository(calls((workspace / "WORKSPACE.bazel").read_text()), name)


@pytest.fixture
def checkout(tmp_path):
    write_files(tmp_path / "my tf", TREE)
    return tmp_path / "my tf"


@pytest.mark.parametrize(
    ("flags", "url", "prefix"),
    [
        ("2.15.2", f"{GITHUB}/tensorflow/tensorflow/archive/v2.15.2.tar.gz", "tensorflow-2.15.2"),
        (
            f"2.15 --commit {COMMIT.upper()}",
            f"{GITHUB}/tensorflow/tensorflow/archive/{COMMIT}.tar.gz",
            f"tensorflow-{COMMIT}",
        ),
        ("2.15 --fork me/tf", f"{GITHUB}/me/tf/archive/v2.15.1.tar.gz", "tf-2.15.1"),
        (f"2.15 --from {MIRROR}/a.zip --strip-prefix a/", f"{MIRROR}/a.zip", "a"),
    ],
)
def test_an_unlisted_source_needs_its_hash_and_no_more(flags, url, prefix):
    with pytest.raises(InputError, match=f"the hash of {url} is not known. Fix: give --sha256"):
        plan_for(f"--tf {flags}")
    flags = f"--tf {flags} --sha256 {HASH}"
    arguments = repository(workspace_calls(flags), "org_tensorflow").arguments
    assert [arguments[key] for key in ("urls", "sha256", "strip_prefix")] == [[url], HASH, prefix]
    assert build_flags(flags) == build_flags("--tf 2.15")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--sha256 abc", "the 64 digits"),
        (f"--commit main --sha256 {HASH}", "all 40 digits"),
        (f"--fork tensorflow --sha256 {HASH}", "OWNER/NAME"),
        ("--strip-prefix ../x", "a folder inside the archive"),
        ("--mirror example.org", "an http or https URL"),
        ("--mirror 'https://example.org/$1 x'", "an http or https URL"),
        ("--mirror https://me:secret@example.org", "'https://...@example.org'"),
        (f"--from {MIRROR}/tf --sha256 {HASH}", "names no archive"),
        (f"--from {MIRROR}/tf.zip --commit {COMMIT}", "--commit needs the source from GitHub"),
        (f"--rules {MIRROR}/r.zip", "--rules needs one pin"),
        (f"--rules-commit {COMMIT}", "needs --rules"),
    ],
)
def test_malformed_sources(flags, expected):
    with pytest.raises(InputError) as error:
        plan_for(f"--tf 2.15 {flags}")
    assert expected in str(error.value)


def test_an_old_bazel_gets_the_mirrors_as_urls():
    flags = f"--tf 1.14 --mirror {MIRROR}/"
    archives = [call for call in workspace_calls(flags) if "urls" in call.arguments]
    assert len(archives) == 3
    for archive in archives:
        mirrored, original = archive.arguments["urls"]
        assert mirrored == original.replace("https:/", MIRROR)
    assert "`tflibs fetch` collects those" in plan_for(flags).warnings[0]


def test_a_new_bazel_sends_every_download_to_the_mirrors(gen, workspace):
    gen("--tf", "2.15", "--cpu", "--mirror", MIRROR)
    config = workspace / "tf_targets/downloader.cfg"
    assert config.read_text().splitlines()[-2:] == [f"rewrite (.*) {MIRROR}/$1", "rewrite (.*) $1"]
    assert "downloader_config=tf_targets/downloader.cfg" in (workspace / ".bazelrc").read_text()
    gen("--unset", "mirror")
    assert not config.exists()
    assert "downloader" not in (workspace / ".bazelrc").read_text()


def test_a_checkout(gen, workspace, checkout):
    assert gen("--tf", "2.14", "--cpu", "--from", checkout).err == ""
    assert declared(workspace) == (
        "local_repository",
        None,
        {"name": "org_tensorflow", "path": "../my tf"},
    )
    assert "holds TensorFlow 2.14; give --tf 2.14" in gen("--tf", "2.15", "--from", checkout).err


def test_a_checkout_that_is_named_like_an_origin(gen, workspace):
    write_files(workspace / "debian", TREE)
    gen("--tf", "2.14", "--cpu", "--from", "./debian")
    assert "up to date" in gen().out
    assert declared(workspace).arguments["path"] == "debian"


@pytest.mark.parametrize("form", ["gztar", "xztar", "zip"])
def test_an_archive_is_pinned_once(gen, workspace, checkout, form):
    archive = workspace / shutil.make_archive("a b", form, checkout.parent, checkout.name)
    sha256 = hashlib.sha256(archive.read_bytes()).hexdigest()
    gen("--tf", "2.14", "--cpu", "--from", archive)
    assert declared(workspace).arguments == {
        "name": "org_tensorflow",
        "sha256": sha256,
        "strip_prefix": "my tf",
        "urls": [f"file:///my%20ws/{archive.name.replace(' ', '%20')}"],
    }
    archive.unlink()
    assert f"this machine has no {archive.name}" in gen("--check").err


def test_an_archive_with_no_top_folder(gen, workspace, checkout):
    write_files(checkout, {"WORKSPACE": ""})
    gen("--tf", "2.14", "--cpu", "--from", shutil.make_archive("flat", "tar", checkout))
    assert "strip_prefix" not in declared(workspace).arguments


def test_bad_local_sources(refused, workspace, checkout):
    archive = shutil.make_archive("tf", "gztar", checkout)
    write_files(workspace, {"page.tar.gz": "<html>", "notes.txt": ""})
    assert "download it again" in refused("--tf", "2.14", "--from", "page.tar.gz")
    assert "is no checkout" in refused("--tf", "2.14", "--from", "notes.txt")
    assert "is no checkout" in refused("--tf", "2.14", "--from", checkout / "tensorflow")
    assert "not the one given" in refused("--tf", "2.14", "--from", archive, "--sha256", HASH)


def test_a_lean_build_from_other_origins(gen, workspace, checkout):
    def source():
        (call,) = calls((workspace / "WORKSPACE.bazel").read_text())
        assert f'origin = "{call.arguments["origin"]}"' in (workspace / "MODULE.bazel").read_text()
        return call.arguments

    gen(*LEAN, "--from", checkout)
    assert source() == {"origin": "path", "path": "../my tf", "version": "2.14.1"}
    gen("--from", "upstream", "--mirror", MIRROR)
    assert (
        source()["urls"][0] == f"{MIRROR}/github.com/tensorflow/tensorflow/archive/v2.14.1.tar.gz"
    )
    assert source()["sha256"] == plan_for("--tf 2.14").release.sha256


def test_rules_from_an_archive_replace_the_copy(gen, workspace):
    gen(*LEAN)
    gen("--rules", f"{MIRROR}/r.tar.gz", "--rules-sha256", HASH)
    assert not (workspace / "tf_targets/private").exists()
    assert declared(workspace, "tflibs").arguments["sha256"] == HASH
    (call,) = calls((workspace / "tf_targets/BUILD.bazel").read_text())
    assert call.file == "@tflibs//tf_targets:defs.bzl"
    integrity = base64.b64encode(bytes.fromhex(HASH)).decode()
    assert f'integrity = "sha256-{integrity}"' in (workspace / "MODULE.bazel").read_text()
    gen("--unset", "rules")
    assert (workspace / "tf_targets/defs.bzl").exists()


def test_rules_from_git():
    plan = plan_for(f"--tf 1.14 --rules git@example.org:me/tflibs.git --rules-commit {COMMIT}")
    first, preflight, *_ = calls(render_plan(plan).workspace_block)
    assert (first.name, first.arguments["commit"]) == ("git_repository", COMMIT)
    assert preflight.file == "@tflibs//tf_targets:preflight.bzl"
