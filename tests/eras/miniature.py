"""A miniature of a TensorFlow release: its entry points and labels, and a few lines of C++.

Each folder of `fixture/` is named after the first release that has its files, and overlays the
folders before it. The macros that a WORKSPACE file calls come from `fixture/entry_points.yaml`.
"""

import hashlib
import shutil
import tarfile
import textwrap
from pathlib import Path

import yaml

from tflibs.support.versions import parse_version

FIXTURE = Path(__file__).with_name("fixture")

# What the outer workspace declares. TensorFlow's macros declare all other repositories.
HELPERS = (
    "bazel_skylib",
    "io_bazel_rules_closure",
    "rules_ml_toolchain",
    "rules_python",
    "rules_shell",
)

_LOAD = 'load("@org_tensorflow//third_party:repo.bzl", "entry_point")\n'


def write_miniature(version, source, helpers):
    """Writes TensorFlow into `source`, and each of HELPERS into a folder of `helpers`."""
    release = parse_version(version)[:2]
    layers = {parse_version(folder.name): folder for folder in FIXTURE.iterdir() if folder.is_dir()}
    for first in sorted(first for first in layers if first <= release):
        shutil.copytree(layers[first], source, dirs_exist_ok=True)
    (source / "tensorflow/version.bzl").write_text(
        f'RELEASE = {list(release)}\nVERSION = "{version}"\n'
    )
    for name in HELPERS:
        (helpers / name).mkdir(parents=True, exist_ok=True)
        (helpers / name / "WORKSPACE").touch()
    for label, text in _entry_points(release):
        repository, _, path = label.removeprefix("@").partition("//")
        others = helpers if repository in HELPERS else source / "third_party/vendored"
        file = (others / repository if repository else source) / path.replace(":", "/").lstrip("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        (file.parent / "BUILD").touch()
        file.write_text(text)


def pack(source, archive):
    """Writes the archive as GitHub would, and returns its sha256."""
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(source, source.name)
    return hashlib.sha256(archive.read_bytes()).hexdigest()


def _entry_points(release):
    for row in yaml.safe_load((FIXTURE / "entry_points.yaml").read_text()):
        first, last = map(parse_version, row["releases"])
        if not first <= release <= last:
            continue
        macros = dict(_macro(*each) for each in row.get("macros", {}).items())
        for label in row["file"] if isinstance(row["file"], list) else [row["file"]]:
            if "{}" in label:
                yield from ((label.format(name), _LOAD + text) for name, text in macros.items())
            else:
                load = _LOAD if macros else ""
                yield label, f"{load}{row.get('text', '')}\n{''.join(macros.values())}"


def _macro(signature, rules):
    name = signature.partition("(")[0]
    call = f"entry_point({name!r}, {rules.get('needs', [])}, {rules.get('declares', [])})"
    return name, f"def {signature}:\n    {call}\n{textwrap.indent(rules.get('body', ''), '    ')}"
