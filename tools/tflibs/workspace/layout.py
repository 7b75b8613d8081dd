"""The names of the files that `gen` writes, relative to the workspace."""

from tflibs.config import CONFIG_NAME

RC_FILE = ".bazelrc"
MODULE_FILE = "MODULE.bazel"
WORKSPACE_FILES = ("WORKSPACE.bazel", "WORKSPACE")
BAZEL_VERSION_FILE = ".bazelversion"
BLOCK_FILES = (*WORKSPACE_FILES, MODULE_FILE, RC_FILE)
# Those that may be the user's too.
SHARED_FILES = (*BLOCK_FILES, BAZEL_VERSION_FILE, CONFIG_NAME)

FOLDER = "tf_targets"
BUILD_FILE = f"{FOLDER}/BUILD.bazel"
MACHINE_RC = f"{FOLDER}/machine.bazelrc"
MACHINE_CONFIG = f"{FOLDER}/machine.yaml"
MACHINE_FILES = (MACHINE_CONFIG, MACHINE_RC)
MANIFEST = f"{FOLDER}/tflibs.manifest"
# The user's own tflibs.yaml, from before `gen` first rewrote it. Git ignores the second name.
ORIGINAL_CONFIGS = (f"{FOLDER}/{CONFIG_NAME}.original", f"{FOLDER}/machine.{CONFIG_NAME}.original")
# Generated only for some plans.
OPTIONAL = tuple(
    f"{FOLDER}/{name}" for name in ("downloader.cfg", "Dockerfile", "Dockerfile.dockerignore")
)
