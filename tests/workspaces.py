"""Real Bazel of every era, able to build C++ with nothing but the package registries in reach.

with Bazel("0.24.1", workspace, tmp_path / "output") as bazel:
    bazel.run("build", "//:program")

with workspace_in(tmp_path) as workspace:
    workspace.gen("--ops", ops)
    workspace.bazel("build", "//tf_targets:libtensorflow")
"""

import contextlib
import functools
import http.server
import os
import subprocess
import threading
from pathlib import Path

from tests import stand_ins
from tflibs.bazel import bazel_command
from tflibs.bazel.launcher import pinned_command
from tflibs.bazel.pinned import find_tool, install
from tflibs.cli import main
from tflibs.support.versions import parse_version

VERSIONS = ("0.19.1", "0.24.1", "2.1.0", "4.2.2", "5.4.1", "6.5.0", "7.7.1", "8.7.0")
LEAN_RELEASE = ("--tf", "2.14", "--from", "debian")

_WITHOUT_REPOSITORIES = {"clean", "help", "shutdown", "version"}
# These runs are short, so the server should start quickly and not compile itself for long.
_JVM_FLAGS = ("-XX:TieredStopAtLevel=1", "-Xverify:none")


def run(*command, **options):
    """A command's standard output. A failure shows all that it printed."""
    result = subprocess.run(
        list(map(str, command)), capture_output=True, errors="replace", **options
    )
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr[-8000:]}"
    return result.stdout


def pinned(version):
    """The start of a command line for the pinned build, and what it adds to the environment."""
    tool = find_tool("bazel", version)
    assert tool, f"no Bazel {version} is pinned for this platform"
    command = pinned_command(tool)
    if tool.npm:
        # Or each new output root would unpack Bazel and its JDK again.
        command.append(f"--install_base={tool.prefix / 'install'}")
    return command, {}


def bazelisk(version):
    """The same through Bazelisk, which takes a program's path in place of a version."""
    (program, *startup), _ = pinned(version)
    prefix = install(find_tool("bazelisk"))
    env = {"USE_BAZEL_VERSION": program, "BAZELISK_HOME": str(prefix / "home")}
    return [str(prefix / "bin/bazelisk-linux_amd64"), *startup], env


class _Client:
    """Runs Bazel as `startup` in `root`, with `env`, and with `flags` after the verb."""

    def command(self, verb, *arguments):
        """The whole command line. A flag among `arguments` outranks ours."""
        flags = [] if verb in _WITHOUT_REPOSITORIES else self.flags
        return [*self.startup, verb, *flags, *map(str, arguments)]

    def run(self, verb, *arguments, check=True):
        result = subprocess.run(
            self.command(verb, *arguments),
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        if check and result.returncode:
            raise AssertionError(f"{result.args}\n{result.stdout}\n{result.stderr[-8000:]}")
        return result

    def bazel(self, *arguments):
        """The standard output of a command that must succeed."""
        return self.run(*arguments).stdout

    def bazel_error(self, *arguments):
        """What a command that must fail says."""
        result = self.run(*arguments, check=False)
        assert result.returncode == 1, result.stderr
        return result.stderr


class Bazel(_Client):
    """A pinned Bazel in any workspace. As a context manager, it shuts the server down.

    What Bazel would download for itself comes from `stand_ins`. From Bazel 4 on, a download from
    any host but loopback is refused. Nothing is written into the workspace but Bazel's own links.
    """

    def __init__(self, version, workspace, output_root, *, bzlmod=False, env=None, launcher=pinned):
        self.version = version
        self.root = Path(workspace)
        root = Path(output_root).absolute()
        command, added = launcher(version)
        self.env = {**os.environ, **added, **(env or {})}
        self.startup = [
            *command,
            f"--output_user_root={root}",
            *(["--nohome_rc", "--nosystem_rc"] if parse_version(version) >= (0, 18) else []),
            "--max_idle_secs=600",
            *(f"--host_jvm_args={flag}" for flag in _JVM_FLAGS),
        ]
        self.flags = offline_flags(version, self.root, root / "stand-ins", bzlmod=bzlmod)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("shutdown", check=False)


class Workspace(_Client):
    """A generated workspace, with the Bazel that `tflibs bazel` runs and no flags of the tests."""

    def __init__(self, folder):
        self.root = folder / "workspace"
        self.output_base = folder / "output"
        self.outputs = self.root / "bazel-bin/tf_targets"
        command, self.env = bazel_command("6.5.0")
        self.startup = [*command, "--nohome_rc", f"--output_base={self.output_base}"]
        self.flags = []

    def gen(self, *flags, device="--cpu"):
        assert main(["gen", *LEAN_RELEASE, device, "--out", str(self.root), *map(str, flags)]) == 0


@contextlib.contextmanager
def workspace_in(folder):
    """Removes the outputs, which are large, and stops the server afterwards."""
    workspace = Workspace(folder)
    try:
        yield workspace
    finally:
        if workspace.output_base.exists():
            workspace.bazel("clean", "--expunge", "--async")


def offline_flags(version, workspace, folder, *, bzlmod=False):
    """Writes this version's stand-ins into `folder`, and returns the flags that use them."""
    major = parse_version(version)[0]
    repositories = stand_ins.write_repositories(major, folder)
    flags = []
    if major >= 4:
        (folder / "downloader.cfg").write_text("allow 127.0.0.1\nallow localhost\nblock *\n")
        option = "downloader_config" if major >= 8 else "experimental_downloader_config"
        flags.append(f"--{option}={folder / 'downloader.cfg'}")
    if major >= 8:
        flags += ["--incompatible_autoload_externally=", f"--enable_workspace={not bzlmod}"]
    if major >= 6:
        flags.append(f"--enable_bzlmod={bzlmod}")
    if bzlmod:
        registry = stand_ins.write_registry(version, workspace, folder)
        flags += [f"--registry={registry.as_uri()}", "--lockfile_mode=off"]
    # Before 8, Bazel reads its own WORKSPACE entries under Bzlmod too.
    # The oldest need no stand-in, and crash if a test overrides the same repository again.
    if parse_version(version) >= (0, 27) and (major < 8 or not bzlmod):
        flags += [f"--override_repository={name}={path}" for name, path in repositories.items()]
    return flags


class _QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serve(folder):
    """Serves a folder on loopback, and gives its URL with no final slash."""
    handler = functools.partial(_QuietHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
