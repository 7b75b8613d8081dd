"""`tflibs fetch` with real Bazel, on a tiny workspace whose server then goes away."""

import base64
import hashlib
import json
import os
import shutil
import subprocess
import tarfile

import pytest

from tests.generator.support import write_files
from tests.workspaces import offline_flags, serve
from tflibs.cli import main

WORKSPACE = """
load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
http_archive(name = "outer", urls = ["{url}/outer.tar.gz"], sha256 = "{outer}")
load("@outer//:deps.bzl", "deps")
deps()
http_archive(name = "cached", urls = ["{url}/gone/cached.tar.gz"], sha256 = "{cached}")
http_archive(name = "unhashed", urls = ["{site}/unhashed.tar.gz"], build_file = "@//:other.BUILD")
http_archive(name = "unused", urls = ["{url}/unused.tar.gz"], sha256 = "{unused}")
"""
DEPS = """
load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
def deps():
    http_archive(name = "inner", urls = ["{url}/inner.tar.gz"], sha256 = "{inner}")
"""
BUILD = """
genrule(
    name = "words",
    srcs = ["@inner//:word", "@cached//:word", "@unhashed//:word"],
    outs = ["words.txt"],
    cmd = "cat $(SRCS) > $@",
)
"""
EXPORT = 'exports_files(["word"])\n'
# Bazel 7 would otherwise want each cached file to have come from the same URL.
ANY_ADDRESS = "BAZEL_HTTP_RULES_URLS_AS_DEFAULT_CANONICAL_ID"


def publish(site, name, files):
    write_files(site / name, {"WORKSPACE": "", "BUILD": EXPORT, "word": f"{name} ", **files})
    archive = site / f"{name}.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        for file in (site / name).iterdir():
            tar.add(file, file.name)
    return hashlib.sha256(archive.read_bytes()).hexdigest()


def seed(cache, sha256, archive):
    """Leaves a file in a repository cache as a build of long ago would have."""
    file = cache / "content_addressable/sha256" / sha256 / "file"
    file.parent.mkdir(parents=True)
    shutil.copyfile(archive, file)
    os.utime(file, (1e9, 1e9))


@pytest.mark.parametrize(
    "version",
    [
        "6.5.0",
        *(pytest.param(each, marks=pytest.mark.long) for each in ("0.17.2", "0.24.1", "7.7.1")),
    ],
)
def test_another_machine_builds_from_the_folder(version, tmp_path, monkeypatch, capfd):
    site, workspace, cache = tmp_path / "site", tmp_path / "workspace", tmp_path / "cache"
    flags = offline_flags(version, workspace, tmp_path / "stand-ins")
    monkeypatch.setenv(ANY_ADDRESS, "0")
    with serve(site) as url:
        hashes = {name: publish(site, name, {}) for name in ("inner", "cached", "unused")}
        hashes["outer"] = publish(site, "outer", {"deps.bzl": DEPS.format(url=url, **hashes)})
        publish(site, "unhashed", {})
        for name in ("cached", "unused"):
            seed(cache, hashes[name], site / f"{name}.tar.gz")
        if version == "0.17.2":
            # It cannot log its downloads, so all are made again.
            write_files(site, {"gone/cached.tar.gz": ""})
            shutil.copyfile(site / "cached.tar.gz", site / "gone/cached.tar.gz")
        if version == "7.7.1":
            integrity = base64.b64encode(bytes.fromhex(hashes["outer"])).decode()
            text = WORKSPACE.replace('sha256 = "{outer}"', f'integrity = "sha256-{integrity}"')
        else:
            text = WORKSPACE
        rc = [f"build {flag}\n" for flag in (*flags, f"--repository_cache={cache}")]
        files = {
            ".bazelrc": "startup --host_jvm_args=-XX:TieredStopAtLevel=1\n" + "".join(rc),
            ".bazelversion": version,
            "BUILD": BUILD,
            "WORKSPACE": text.format(url=url, site=site.as_uri(), **hashes),
            "other.BUILD": EXPORT,
        }
        write_files(workspace, files)
        monkeypatch.chdir(workspace)
        # An earlier build has left a link into another output base.
        write_files(tmp_path / "earlier", {"external/BUILD": "does_not_load()"})
        (workspace / "bazel-workspace").symlink_to(tmp_path / "earlier")
        assert main(["fetch", "downloads", "--json"]) == 0
        (workspace / "bazel-workspace").unlink()

    outcome = json.loads(capfd.readouterr().out)
    fetched = {download["hash"] for download in outcome["downloads"]}
    assert {name for name in hashes if hashes[name] in fetched} == {"outer", "inner", "cached"}
    assert outcome["repositories"] == ["unhashed"]
    assert outcome["bazel"] == {"version": version, "included": True}
    assert {path.name for path in workspace.iterdir()} == {*files, "downloads"}

    # The other machine has no server, no cache and no Bazel, and all is at another path.
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(cache)
    shutil.rmtree(site)
    moved = workspace.rename(tmp_path / "moved")
    (moved / "downloads").rename(moved / "it's here")
    subprocess.run(
        [
            "sh",
            "it's here/bazel",
            "--batch",
            f"--output_user_root={tmp_path}/out",
            "build",
            "//...",
        ],
        cwd=moved,
        env={**os.environ, "TFLIBS_CACHE_DIR": str(tmp_path / "other")},
        check=True,
    )
    (words,) = moved.glob("bazel-out/*/*/words.txt")
    assert words.read_text() == "inner cached unhashed "
    for large in (moved / "it's here", tmp_path / "other"):
        shutil.rmtree(large)
