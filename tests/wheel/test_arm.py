"""The SDK of the Arm wheel, built on x86-64 and run under QEMU with Debian's libraries for Arm."""

import json
import shlex
import sys

import pytest

from tests.sdk.consumers import (
    EXAMPLES,
    assert_manifest_is_true,
    assert_predicts_the_example,
    manifest,
    pkg_config,
)
from tests.workspaces import run

pytestmark = pytest.mark.long
TFLIBS = (sys.executable, "-m", "tflibs")
MODEL = EXAMPLES / "saved_model/model"


@pytest.fixture(scope="module")
def sdk(tmp_path_factory):
    sdk = tmp_path_factory.mktemp("arm") / "sdk"
    flags = ["--from", "wheel", "--arch", "aarch64", "--json"]
    answer = json.loads(run(*TFLIBS, "build", MODEL, "--sdk", sdk, *flags))
    yield sdk
    run(*TFLIBS, "bazel", "clean", "--expunge", cwd=answer["workspace"])


def test_the_manifest_names_the_platform(sdk):
    assert_manifest_is_true(sdk)
    found = manifest(sdk)
    assert (found["architecture"], found["oldest_system"]) == ("arm64", "glibc 2.27")


@pytest.mark.parametrize(
    ("compiler", "source", "package"),
    [("gcc", "predict.c", "tensorflow"), ("g++", "bundle.cc", "tensorflow_cc")],
)
def test_a_program_matches_python(sdk, tmp_path, compiler, source, package):
    flags = shlex.split(pkg_config(sdk, "--cflags", "--libs", package))
    program, script = tmp_path / "program", tmp_path / "emulated"
    run(f"aarch64-linux-gnu-{compiler}", EXAMPLES / "sdk" / source, *flags, "-o", program)
    script.write_text(f'#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu "{program}" "$@"\n')
    script.chmod(0o755)
    assert_predicts_the_example(script)
