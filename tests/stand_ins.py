"""The repositories that Bazel loads before it compiles any C++, cut down to what it loads.

They are aliases of native rules and macros that do nothing. Bazel 8 has no C++ toolchain of its
own, so its `rules_cc` gets the one that ships inside the pinned Bazel 7. Bazel 9 has no
C++ rules either. Its `rules_cc` has them by name only, so there a workspace loads and cannot build.
"""

import json
import re
import shutil
from pathlib import Path

from tflibs.bazel.launcher import pinned_command
from tflibs.bazel.pinned import find_tool

_CHECKOUT = Path(__file__).parents[1]
_TOOLCHAIN_DONOR = "7.7.1"
_TOOLCHAIN = "cc/private/toolchain"
_DEPENDENCY = re.compile(r'bazel_dep\(\s*name = "([^"]+)",\s*version = "([^"]+)"')


def _aliases(names):
    return "".join(
        f"def {name}(**kwargs):\n    native.{name}(**kwargs)\n" for name in names.split()
    )


def _idle(names):
    return "".join(f"def {name}(*args, **kwargs):\n    pass\n" for name in names.split())


_CC_RULES = _aliases(
    "cc_binary cc_import cc_library cc_test cc_toolchain cc_toolchain_suite objc_library"
)
_RULES_CC_9 = {
    **{
        f"{folder}/{name}.bzl": f"def {name}(name, **kwargs):\n    native.filegroup(name = name)\n"
        for folder, names in (
            ("cc", "cc_binary cc_import cc_library cc_shared_library cc_test"),
            ("cc/toolchains", "cc_toolchain"),
        )
        for name in names.split()
    },
    "cc/common/cc_common.bzl": "cc_common = struct()",
    "cc/common/cc_info.bzl": "CcInfo = provider()",
    "cc/toolchains/cc_toolchain_config_info.bzl": "CcToolchainConfigInfo = provider()",
}
_JAVA_RULES = _aliases(
    "java_binary java_import java_library java_lite_proto_library java_package_configuration "
    "java_plugin java_proto_library java_runtime java_test java_toolchain"
)
_PYTHON_RULES = _aliases("py_binary py_library py_runtime py_test") + _idle("py_runtime_pair")
_UNUSED_TOOLCHAIN = """
toolchain_type(name = "unused")
toolchain(
    name = "autodetecting_toolchain",
    toolchain = ":unused",
    toolchain_type = ":unused",
    visibility = ["//visibility:public"],
)
"""

# For each repository: the first major version of Bazel that needs it, and its files.
_REPOSITORIES = {
    "rules_cc": (0, {"cc/defs.bzl": _CC_RULES}),
    "rules_java": (
        0,
        {
            "java/defs.bzl": _JAVA_RULES,
            "java/repositories.bzl": _idle("rules_java_toolchains"),
            "java/rules_java_deps.bzl": _idle("rules_java_dependencies"),
        },
    ),
    "bazel_skylib": (7, {"bzl_library.bzl": _idle("bzl_library")}),
    "rules_python": (
        7,
        {
            "python/BUILD": _UNUSED_TOOLCHAIN,
            "python/defs.bzl": _PYTHON_RULES,
            "python/repositories.bzl": _idle("py_repositories"),
        },
    ),
    "bazel_features": (8, {"deps.bzl": _idle("bazel_features_deps")}),
    "com_google_protobuf": (8, {"protobuf_deps.bzl": _idle("protobuf_deps")}),
    "rules_shell": (8, {"shell/sh_binary.bzl": _idle("sh_binary")}),
}

# Bazel's module `local_config_platform` asks for this, and has no file that says so.
_BUILT_IN = 'bazel_dep(name = "platforms", version = "0.0.7")'
_RULES_CC_MODULE = f"""
{_BUILT_IN}
cc = use_extension("//cc/private/toolchain:cc_configure.bzl", "cc_configure_extension")
use_repo(cc, "local_config_cc", "local_config_cc_toolchains")
register_toolchains("@local_config_cc_toolchains//:all")
"""
_PLATFORMS_MODULE = """
use_repo(use_extension("//host:extension.bzl", "host_platform"), "host_platform")
"""


def write_repositories(major, folder):
    """Writes what this major version needs, and returns each repository's folder by its name."""
    written = {}
    for name, (first, files) in _REPOSITORIES.items():
        if major >= first:
            written[name] = _write(folder / name, files)
    if major >= 8:
        _add_toolchain(written["rules_cc"])
    if major >= 9:
        _write(written["rules_cc"], _RULES_CC_9)
    return written


def write_registry(version, workspace, folder):
    """A Bazel registry with a stand-in for each module that Bazel or the workspace asks for."""
    installed = _install_base(version)
    shutil.copytree(
        installed / "platforms",
        folder / "platforms",
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    bodies = {
        "platforms": _PLATFORMS_MODULE if (installed / "platforms/host").is_dir() else "",
        "rules_cc": _RULES_CC_MODULE if (folder / "rules_cc" / _TOOLCHAIN).is_dir() else "",
    }
    askers = (installed / "embedded_tools", _CHECKOUT, workspace)
    texts = [file.read_text() for each in askers if (file := each / "MODULE.bazel").exists()]
    registry = _write(folder / "registry", {"bazel_registry.json": "{}"})
    for name, wanted in _DEPENDENCY.findall("".join([_BUILT_IN, *texts])):
        module = f'module(name = "{name}", version = "{wanted}")\n{bodies.get(name, "")}'
        _, files = _REPOSITORIES.get(name, (0, {}))
        source = folder / name if (folder / name).is_dir() else _write(folder / name, files)
        _write(source, {"MODULE.bazel": module})
        location = json.dumps({"type": "local_path", "path": str(source)})
        _write(
            registry / "modules" / name / wanted, {"MODULE.bazel": module, "source.json": location}
        )
    return registry


def _add_toolchain(rules_cc):
    tools = _install_base(_TOOLCHAIN_DONOR) / "embedded_tools/tools"
    files = {
        f"{_TOOLCHAIN}/{file.name}": file.read_text().replace(
            "@bazel_tools//tools/cpp", f"@rules_cc//{_TOOLCHAIN}"
        )
        for file in (tools / "cpp").iterdir()
        if file.is_file() and file.name != "BUILD"
    }
    files[f"{_TOOLCHAIN}/BUILD"] = (
        'package(default_visibility = ["//visibility:public"])\n'
        'exports_files(glob(["*"], exclude = ["BUILD"]))\n'
        'filegroup(name = "grep-includes", srcs = ["grep-includes.sh"])\n'
        'filegroup(name = "interface_library_builder", srcs = ["build_interface_so"])\n'
        'filegroup(name = "link_dynamic_library", srcs = ["link_dynamic_library.sh"])\n'
        'constraint_setting(name = "cc_compiler")\n'
        'alias(name = "toolchain_type", actual = "@bazel_tools//tools/cpp:toolchain_type")\n'
    )
    files["cc/action_names.bzl"] = (tools / "build_defs/cc/action_names.bzl").read_text()
    files["cc/cc_toolchain_config_lib.bzl"] = files[f"{_TOOLCHAIN}/cc_toolchain_config_lib.bzl"]
    files["cc/find_cc_toolchain.bzl"] = (
        files[f"{_TOOLCHAIN}/toolchain_utils.bzl"]
        .replace(f"@rules_cc//{_TOOLCHAIN}", "@bazel_tools//tools/cpp")
        .replace("_cpp_toolchain(", "_cc_toolchain(")
    )
    files["cc/toolchains/toolchain_config_utils.bzl"] = "MSVC_ENVVARS = []\n" + _idle(
        "escape_string find_vc_path setup_vc_env_vars"
    )
    files["cc/BUILD"] = (
        'package(default_visibility = ["//visibility:public"])\n'
        'cc_toolchain_alias(name = "current_cc_toolchain")\n'
        'cc_toolchain_alias(name = "optional_current_cc_toolchain", mandatory = False)\n'
    )
    _write(rules_cc, files)


def _install_base(version):
    (flag,) = (
        word
        for word in pinned_command(find_tool("bazel", version))
        if word.startswith("--install_base=")
    )
    return Path(flag.partition("=")[2])


def _write(root, files):
    """Writes a repository in which each file's folder is a package."""
    for name, text in {"WORKSPACE": "", **files}.items():
        file = root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        (file.parent / "BUILD").touch()
    return root
