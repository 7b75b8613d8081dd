"""A small project of the real rules, machines that build it, and the servers between them."""

import hashlib
import json
import re
import shlex
from contextlib import contextmanager

from tests.generator.support import CHECKOUT, write_files
from tests.workspaces import run, workspace_in

SCRIPT = CHECKOUT / "scripts/remote-servers"

# Hermetic actions must hide the folder from __FILE__, and the clock from __DATE__.
FILES = {
    "common.h": "#include <cstdio>\nextern int registered;\nint Deep();\n",
    "api.cc": "int registered;\n"
    'extern "C" void API_Print() { std::printf("%d %d\\n", registered, Deep()); }\n',
    "one.cc": "static int added = ++registered;\nconst char* where = __FILE__ __DATE__;\n",
    "two.cc": "static int added = ++registered;\n",
    "deep.cc": 'extern "C" int Plain();\nint Deep() { return Plain() + 2; }\n',
    "plain.c": "int Plain(void) { return 40; }\n",
    "main.c": "void API_Print(void);\nint main(void) { API_Print(); return 0; }\n",
    "BUILD.bazel": """
load("//tf_targets:defs.bzl", "static_archive")
load("//tf_targets/private:shared_library.bzl", "shared_library")
load("//tf_targets/private/compile:prelude.bzl", "cc_prelude")
load("//tf_targets/private/compile:units.bzl", "cc_units")

cc_prelude(name = "prelude", hdr = "common.h")
cc_library(name = "plain", srcs = ["plain.c"], linkstatic = True)
cc_units(name = "deep", srcs = ["deep.cc"], deps = ["plain"])
cc_units(name = "api", srcs = ["api.cc"], prelude = "prelude", deps = ["deep"])
cc_units(name = "ops", srcs = ["one.cc", "two.cc"], files_per_unit = 2, prelude = "prelude",
         private_names = {".cc": ["added"]}, alwayslink = True, deps = ["api"])
static_archive(name = "open", deps = ["ops"])
static_archive(name = "closed", deps = ["ops"], exports = ["API_*"])
shared_library(name = "libshared", deps = ["ops"], exports = ["API_*"], version = "1.2")

# The gate runs the test's own command in the middle of a build.
genrule(name = "gate", srcs = ["gate.sh", "ops"], outs = ["late.cc"], tags = ["local", "manual"],
        cmd = "sh $(location gate.sh) && echo 'static int late = ++registered;' >$@")
cc_units(name = "late", srcs = ["late.cc"], prelude = "prelude", alwayslink = True, deps = ["ops"],
         tags = ["manual"])
static_archive(name = "gated", deps = ["late"], exports = ["API_*"], tags = ["manual"])
""",
}
TARGETS = (":open", ":closed", ":libshared")
LIBRARIES = ("libopen.a", "libclosed.a", "libshared.so.1.2")
ARCHIVE_STEPS = {"TflibsPartialLink"} | {
    f"TflibsArchive{step}" for step in ("Check", "Hide", "Merge", "Roots")
}
COMPILES = {"CppCompile", "TflibsCompile"}


class Server:
    """One service of scripts/remote-servers."""

    def __init__(self, service, folder, env=None):
        self.folder = folder / service
        self._arguments, self._env = (service, "--dir", folder), env
        self.flags = []

    def start(self):
        self.flags = run(SCRIPT, "start", *self._arguments, env=self._env).split()

    def stop(self):
        run(SCRIPT, "stop", *self._arguments)

    def stop_command(self):
        return shlex.join(map(str, (SCRIPT, "stop", *self._arguments)))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class Machine:
    """A checkout with its own folder, Bazel server, disk cache, PATH and user's rc file."""

    def __init__(self, workspace, folder):
        self.workspace, self.folder = workspace, folder
        self.disk_cache, self.users_rc = folder / "disk", folder / "user.bazelrc"
        self.users_rc.touch()
        workspace.env["PATH"] += f":{folder}/bin"
        workspace.startup += [f"--bazelrc={self.users_rc}"]
        # These runs are short, so the server should not compile itself for long.
        workspace.startup += ["--host_jvm_args=-XX:TieredStopAtLevel=1"]
        write_files(workspace.root, FILES)

    def build(self, *arguments):
        """For each command of the build, its mnemonic and who ran it or had its result."""
        log = self.folder / "actions.json"
        flags = [f"--disk_cache={self.disk_cache}", f"--execution_log_json_file={log}"]
        self.workspace.bazel("build", *flags, *arguments)
        actions = json.loads("[" + re.sub(r"(?m)^}\s*{", "},{", log.read_text()) + "]")
        # Symbolic links are always made on the spot.
        return [(a["mnemonic"], a["runner"]) for a in actions if a["mnemonic"] != "TflibsLink"]

    def forget(self):
        """Removes the outputs, but keeps the caches."""
        self.workspace.bazel("clean")

    def hashes(self):
        outputs = self.workspace.root / "bazel-bin"
        return {n: hashlib.sha256((outputs / n).read_bytes()).hexdigest() for n in LIBRARIES}

    def output_with(self, library):
        """What a C program prints that is linked with one of the libraries."""
        root, program = self.workspace.root, self.folder / "program"
        outputs = root / "bazel-bin"
        run("cc", root / "main.c", outputs / library, "-lstdc++", "-o", program)
        return run(program, env={"LD_LIBRARY_PATH": str(outputs)})


@contextmanager
def machine_in(folder, *gen_flags):
    with workspace_in(folder) as workspace:
        machine = Machine(workspace, folder)
        workspace.gen("--lean", *gen_flags)
        yield machine


def runners(actions, mnemonics=None):
    return {runner for mnemonic, runner in actions if mnemonics is None or mnemonic in mnemonics}


def mnemonics_of(actions):
    return {mnemonic for mnemonic, _ in actions}
