"""What a WORKSPACE file calls."""

load("//tf_targets/private/fetch:bazel_stand_ins.bzl", "bazel_stand_ins")
load("//tf_targets/private/lean:repositories.bzl", "lean_repositories")

# buildifier: disable=unnamed-macro
def tflibs_repositories(version, origin):
    """Declares TensorFlow's source and its dependencies. The build fetches each when it needs it.

    Args:
      version: The TensorFlow release, such as "2.14.1".
      origin: Where the source comes from: "debian".
    """
    bazel_stand_ins()
    lean_repositories(version = version, origin = origin)
