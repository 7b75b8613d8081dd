"""What the WORKSPACE file calls for a lean build or a wheel. docs/external.md describes it."""

load("//tf_targets/private:repositories.bzl", "declare_repositories")
load("//tf_targets/private/fetch:bazel_stand_ins.bzl", "bazel_stand_ins")

# buildifier: disable=unnamed-macro
def tflibs_repositories(version, origin, path = "", urls = [], sha256 = "", strip_prefix = "", cuda = False, cuda_version = "", toolchain = "", embed = []):
    """Declares TensorFlow and its dependencies. The build fetches each when it needs it.

    Args:
      version: The TensorFlow release, such as "2.14.1".
      origin: Where it comes from: "wheel", or for a lean build "debian", "upstream", "url" or "path".
      path: For "path", a checkout or an archive, relative to the workspace. For "wheel", your own.
      urls: For "upstream" and "url", the addresses of the archive. For "wheel", of your own.
      sha256: The archive's hash.
      strip_prefix: The archive's top folder.
      cuda: For "wheel", whether to take the one with CUDA.
      cuda_version: For a lean build with CUDA, the toolkit. Default: "12.2".
      toolchain: For a lean build, "gcc-12.4" declares @tflibs_toolchain//:toolchain, with glibc 2.17.
      embed: For a lean build, the folders of SavedModels to put into the libraries, relative to the workspace.
    """
    bazel_stand_ins()
    declare_repositories(version = version, origin = origin, embed = embed, cuda = cuda, cuda_version = cuda_version, path = path, urls = urls, sha256 = sha256, strip_prefix = strip_prefix, toolchain = toolchain)
