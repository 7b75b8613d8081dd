"""All that a full 2.14.1 workspace names exists in TensorFlow's real source."""

import ast
import re

import pytest

from tests.generator.support import (
    CHECKOUT,
    environment,
    loads,
    plan_for,
    values_of,
    workspace_calls,
)
from tflibs.render import render_plan

pytestmark = pytest.mark.real

TENSORFLOW = "@org_tensorflow//"
PLAN = "--tf 2.14.1"
# Between them, these reach every line that the rc file of this release can have.
EVERY_SWITCH = [
    f"{PLAN} --xla --onednn --no-nccl --host-compiler gcc-11 --cuda-path /c --cudnn-path /d",
    f"{PLAN} --cuda-compiler clang --host-compiler clang --tensorrt-version 8 --tensorrt-path /t",
    f"{PLAN} --cpu --os windows",
]


@pytest.fixture
def read(tensorflow_source):
    """A file's text. The lean build renames TensorFlow's BUILD and WORKSPACE files."""

    def text(name):
        renamed = tensorflow_source / f"{name}.upstream"
        return (renamed if renamed.exists() else tensorflow_source / name).read_text()

    return text


def split(label):
    package, _, name = label.partition("//")[2].partition(":")
    return f"{package}/".lstrip("/"), name


def top_level_calls(text):
    values = (getattr(statement, "value", None) for statement in ast.parse(text).body)
    return [value for value in values if isinstance(value, ast.Call)]


def keywords(call):
    return {keyword.arg: keyword.value for keyword in call.keywords}


def parameters(module, name):
    """What a macro, another name for one, or a repository rule takes."""
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef) and statement.name == name:
            return {argument.arg for argument in statement.args.args}
        if isinstance(statement, ast.Assign) and statement.targets[0].id == name:
            if isinstance(statement.value, ast.Name):
                return parameters(module, statement.value.id)
            attributes = keywords(statement.value).get("attrs", ast.Dict([], []))
            return {"name", *(key.value for key in attributes.keys)}
    raise AssertionError(f"{name} is not defined")


def test_each_macro_exists_and_takes_our_arguments(read):
    made = [call for call in workspace_calls(PLAN) if (call.file or "").startswith(TENSORFLOW)]
    assert len(made) == 5
    for call in made:
        package, name = split(call.file)
        read(f"{package}BUILD")
        assert set(call.arguments) <= parameters(ast.parse(read(package + name)), call.name)


def test_the_calls_are_those_of_its_own_workspace(read):
    """This also covers rules_python's macros, whose source is not at hand."""
    text = read("WORKSPACE")
    theirs = [call for call in top_level_calls(text) if call.func.id not in ("workspace", "load")]
    # Upstream calls package_annotation inside a dict.
    ours = [call for call in workspace_calls(PLAN)[3:] if call.name != "package_annotation"]
    assert [call.name for call in ours] == [call.func.id for call in theirs]
    for our, their in zip(ours, theirs, strict=True):
        for name, value in keywords(their).items():
            if name in ("url", "urls"):
                assert our.arguments["urls"][0] in ast.unparse(value)
            elif isinstance(value, ast.Constant):
                assert our.arguments[name] == value.value
        assert set(our.arguments) - {"urls"} == set(keywords(their)) - {"url", "urls"}

    their_loads = {
        (re.sub(r"^@?//", TENSORFLOW, call.args[0].value), symbol.value)
        for call in top_level_calls(text)
        if call.func.id == "load"
        for symbol in call.args[1:]
    }
    our_loads = loads(render_plan(plan_for(PLAN)).workspace_block)
    assert {each for each in our_loads if "preflight" not in each[1]} <= their_loads


def test_each_python_has_its_lock_file_and_numpy_its_headers(read):
    assert "@pypi_numpy//:numpy_headers" in read("third_party/py/numpy/BUILD")
    for python in plan_for(PLAN).release.pythons:
        made = {call.name: call.arguments for call in workspace_calls(f"{PLAN} --python {python}")}
        assert "numpy==1." in read("".join(split(made["pip_parse"]["requirements"])))
        assert f'"{python}"' in read("tensorflow/tools/toolchains/python/python_repo.bzl")
        assert "'numpy_headers'" in made["package_annotation"]["additive_build_content"]


def test_each_library_label_exists(read):
    table = (CHECKOUT / "tf_targets/private/full/releases.bzl").read_text()
    labels = set(re.findall(r'"(//tensorflow/[\w/]+:\w+)"', table))
    # That one is for later releases.
    labels.remove("//tensorflow/tools/pip_package:wheel")
    assert "//tensorflow/core:tensorflow" in labels
    for package, name in map(split, labels):
        assert f'name = "{name}"' in read(f"{package}BUILD"), name


@pytest.mark.parametrize("plan", EVERY_SWITCH)
def test_tensorflow_reads_each_define_variable_and_flag(read, tensorflow_source, plan):
    flags = [word for each in plan_for(plan).settings for line in each.lines for word in line]
    rc = read(".bazelrc") + read("configure.py")
    assert [name for name in values_of(["--define"], flags) if f"{name}=" not in rc] == []

    folders = ("third_party/gpus", "third_party/nccl", "third_party/tensorrt", "tensorflow/tools")
    rules = "".join(f.read_text() for d in folders for f in (tensorflow_source / d).rglob("*.bzl"))
    # These are read by the preflight, by Bazel and by the Python package.
    variables = set(environment(flags)) - {"TFLIBS_PREFLIGHT", "CC", "TF2_BEHAVIOR"}
    assert [name for name in variables if f'"{name}"' not in rules] == []

    files = {"": "local_config_cuda.BUILD", "crosstool/": "crosstool/BUILD.tpl"}
    for package, name in map(split, re.findall(r"@local_config_cuda//\w*:\w+", " ".join(flags))):
        assert f'name = "{name}"' in read(f"third_party/gpus/{files[package]}")
