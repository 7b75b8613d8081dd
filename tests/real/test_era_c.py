"""All that a full 2.14.1 workspace names exists in TensorFlow's real source."""

import ast
import re
from dataclasses import replace

import pytest

from tests.generator.support import (
    CHECKOUT,
    environment,
    loads,
    plan_for,
    workspace_calls,
)
from tflibs.plan.settings import settings_of
from tflibs.support.rule_data import evaluate
from tflibs.support.tables import load_table
from tflibs.support.versions import within
from tflibs.workspace.render import render_plan

pytestmark = pytest.mark.real

TENSORFLOW = "@org_tensorflow//"
RELEASE = "2.14.1"
PLAN = f"--tf {RELEASE}"
RULES = CHECKOUT / "tf_targets/private/full"
# Between them, these reach every line that the rc file of this release can have.
EVERY_SWITCH = [
    f"{PLAN} --xla --onednn --no-nccl --host-compiler gcc-11 --cuda-path /c --cudnn-path /d",
    f"{PLAN} --cuda-compiler clang --host-compiler clang --tensorrt-version 8 --tensorrt-path /t",
    f"{PLAN} --toolchain pinned",
    f"{PLAN} --cpu --os windows",
    f"{PLAN} --cpu --os macos --label //tensorflow/core:lib",
]
# What a plan of this release cannot be.
IMPOSSIBLE_FACTS = [
    {"downloaded_compiler"},
    {"downloaded_cuda"},
    {"nvcc", "clang_host"},
    {"pinned_python"},
    {"ported"},
]
# The files from which TensorFlow writes each package of @local_config_cuda.
CUDA_PACKAGES = {
    "": "local_config_cuda.BUILD",
    "crosstool/": "crosstool/BUILD.tpl",
    "cuda/": "cuda/BUILD.tpl",
}


def settings_for(flags):
    machine = {"toolchains": "/t", "path": "/bin"}
    return settings_of(replace(plan_for(flags), machine=machine))


@pytest.fixture
def read(tensorflow_source):
    """A file's text. The lean build renames TensorFlow's BUILD and WORKSPACE files."""

    def text(name):
        renamed = tensorflow_source / f"{name}.upstream"
        return (renamed if renamed.exists() else tensorflow_source / name).read_text()

    return text


@pytest.fixture(scope="module")
def starlark(tensorflow_source):
    """The text of all its BUILD and .bzl files, and of the templates for such files."""
    patterns = ("BUILD.upstream", "*.BUILD", "*.bzl", "*BUILD*.tpl", "*.bzl.tpl")
    files = (file for pattern in patterns for file in tensorflow_source.rglob(pattern))
    return "\n".join(file.read_text() for file in files)


@pytest.fixture(scope="module")
def flags():
    settings = (setting for plan in EVERY_SWITCH for setting in settings_for(plan))
    return {word for setting in settings for line in setting.lines for word in line}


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
    assert {each for each in our_loads if "tflibs" not in each[0] + each[1]} <= their_loads


def test_each_python_has_its_lock_file_and_numpy_its_headers(read):
    assert "@pypi_numpy//:numpy_headers" in read("third_party/py/numpy/BUILD")
    for python in plan_for(PLAN).release.pythons:
        made = {call.name: call.arguments for call in workspace_calls(f"{PLAN} --python {python}")}
        assert "numpy==1." in read("".join(split(made["pip_parse"]["requirements"])))
        assert f'"{python}"' in read("tensorflow/tools/toolchains/python/python_repo.bzl")
        assert "'numpy_headers'" in made["package_annotation"]["additive_build_content"]


def visibility(text, name):
    """That of a target which a BUILD file declares at its top level."""
    arguments = [keywords(call) for call in top_level_calls(text)]
    named = {each["name"].value: each for each in arguments if hasattr(each.get("name"), "value")}
    defaults = (each["default_visibility"] for each in arguments if "default_visibility" in each)
    default = next(defaults, ast.Constant("//visibility:private"))
    return ast.unparse(named[name].get("visibility", default))


def test_each_label_of_the_rules_exists_and_is_public(read):
    targets = evaluate(f"release_targets({RELEASE!r}, True, True)", RULES / "releases.bzl")
    skipped = ("releases", "eigen")  # The second serves only older releases.
    others = "".join(file.read_text() for file in RULES.glob("*.bzl") if file.stem not in skipped)
    labels = [*targets["c_api"], *targets["cc_api"], *re.findall(rf'"({TENSORFLOW}.+?)"', others)]
    assert f"{TENSORFLOW}tensorflow/compiler/jit:xla_gpu_jit" in labels
    for package, name in map(split, labels):
        assert "//visibility:public" in visibility(read(f"{package}BUILD"), name), name


def test_the_wheels_script_is_where_ours_expects_it(read):
    wheel = evaluate(f"release_targets({RELEASE!r}, False, False)", RULES / "releases.bzl")["wheel"]
    package, name = split(wheel)
    assert visibility(read(f"{package}BUILD"), name)
    assert f"package={package.rstrip('/')}\n" in (RULES / "package_wheel.sh").read_text()
    assert f"bazel-bin/{package}{name}.runfiles/org_tensorflow" in read(f"{package}{name}.sh")


def test_each_label_of_its_cuda_repository_exists(read, flags):
    assert 'cuda_configure(name = "local_config_cuda")' in read("tensorflow/workspace2.bzl")
    targets = evaluate(f"release_targets({RELEASE!r}, True, True)", RULES / "releases.bzl")
    text = " ".join([*flags, *targets["cuda_settings"]])
    used = set(re.findall(r"(@local_config_cuda//\w*:\w+)(?:=(\w+))?", text))
    assert {value for _, value in used} >= {"clang", "nvcc"}
    for label, value in used:
        package, name = split(label)
        rules = read(f"third_party/gpus/{CUDA_PACKAGES[package]}").split("\n)\n")
        (rule,) = (each for each in rules if f'name = "{name}"' in each)
        assert not value or f'"{value}"' in rule


def test_these_plans_reach_every_flag_of_the_release():
    """A new entry of flags.yaml may need another plan in EVERY_SWITCH."""
    reached = {setting.why for plan in EVERY_SWITCH for setting in settings_for(plan)}
    assert not [
        entry["why"]
        for entry in load_table("flags")["full"]
        if within(RELEASE, entry.get("releases", ".."))
        and not any(facts <= set(entry.get("when", ())) for facts in IMPOSSIBLE_FACTS)
        and entry["why"] not in reached
    ]


def test_each_define_is_read_or_is_one_that_upstream_gives_its_dependencies(read, starlark, flags):
    def is_read(name, value):
        # Mostly no setting matches `false`, which then only takes back a `true`.
        values = f"{re.escape(value)}|true" if value == "false" else re.escape(value)
        return re.search(rf'"{name}(": "|=)({values})"|\$\({name}\)', starlark)

    upstream = set(re.findall(r"--define[= ](\S+)", read(".bazelrc")))
    defines = {flag.removeprefix("--define=") for flag in flags if flag.startswith("--define=")}
    assert is_read("framework_shared_object", "true")
    assert not is_read("framework_shared_object", "yes")
    assert {each for each in defines - upstream if not is_read(*each.split("=", 1))} == set()


def test_each_variable_is_read(read, starlark, flags):
    # Bazel reads CC, and the Python package reads what upstream's own rc file gives to actions.
    others = {"CC", *re.findall(r"--action_env[= ](TF2_\w+)", read(".bazelrc"))}
    variables = {name for name in environment(flags) if not name.startswith("TFLIBS_")} - others
    assert "TF_NEED_CUDA" in variables
    assert {name for name in variables if f'"{name}"' not in starlark} == set()


def test_each_switch_of_bazels_behaviour_is_upstreams_too(read, flags):
    switches = set(filter(re.compile("--(no)?(experimental|incompatible|features)").match, flags))
    assert "--experimental_repo_remote_exec" in switches
    assert switches - set(read(".bazelrc").split()) == set()
