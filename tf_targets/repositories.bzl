"""What the WORKSPACE file of a lean build calls. docs/external.md describes it."""

load("//tf_targets/private/fetch:bazel_stand_ins.bzl", "bazel_stand_ins")
load("//tf_targets/private/lean:repositories.bzl", "lean_repositories")

# buildifier: disable=unnamed-macro
def tflibs_repositories(version, origin, path = "", urls = [], sha256 = "", strip_prefix = ""):
    """Declares TensorFlow's source and its dependencies. The build fetches each when it needs it.

    Args:
      version: The TensorFlow release, such as "2.14.1".
      origin: Where the source comes from: "debian", "upstream", "url" or "path".
      path: For "path", a checkout or an archive, relative to the workspace.
      urls: For "upstream" and "url", the addresses of the archive.
      sha256: The archive's hash.
      strip_prefix: The archive's top folder.
    """
    bazel_stand_ins()
    lean_repositories(version = version, origin = origin, path = path, urls = urls, sha256 = sha256, strip_prefix = strip_prefix)
