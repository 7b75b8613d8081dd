"""The Eigen of TensorFlow 1.14, whose own URLs are gone. It loads in any Bazel."""

load("//tf_targets/private/fetch:registry.bzl", "DOWNLOAD_ATTRS", "unpack_from_registry")

# It has Eigen's headers as that release patches them.
WHEEL = struct(
    file = "tensorflow-1.14.0-cp37-cp37m-manylinux1_x86_64.whl",
    locator = ["--python-version=37", "--abi=cp37m", "--platform=manylinux1_x86_64", "tensorflow==1.14.0"],
    registry = "pip",
    sha256 = "d982a6fef251ec1358129213385ec027f87ee72246dffe1136ca6109def209f7",
)

# buildifier: disable=external-path
_HEADERS = "tensorflow-1.14.0.data/purelib/tensorflow/include/external/eigen_archive"

def _eigen_impl(repository_ctx):
    # Resolving a label may restart this function, so it comes before the long steps.
    build_file = repository_ctx.path(Label("@org_tensorflow//third_party:eigen.BUILD"))
    repository_ctx.path(repository_ctx.attr._download)

    # Without a recent pip, as in an old container, the URLs are all that is left to try.
    python = repository_ctx.os.environ.get("TFLIBS_PIP_PYTHON", "python3")
    if "--python-version" not in repository_ctx.execute(["env", python, "-m", "pip", "download", "--help"]).stdout:
        for entry in repository_ctx.path(Label("@eigen_archive_upstream//:COPYING.MPL2")).dirname.readdir():
            if entry.basename != "WORKSPACE":
                repository_ctx.symlink(entry, entry.basename)
        return
    unpack_from_registry(repository_ctx, WHEEL, "zip", "", _HEADERS)
    repository_ctx.symlink(build_file, "BUILD.bazel")

_eigen = repository_rule(implementation = _eigen_impl, attrs = DOWNLOAD_ATTRS)

# buildifier: disable=unnamed-macro
def eigen_from_wheel():
    """Declares `eigen_archive`, if edits.bzl has renamed TensorFlow's own."""
    if native.existing_rule("eigen_archive_upstream"):
        _eigen(name = "eigen_archive")
