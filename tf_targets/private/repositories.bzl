"""What WORKSPACE and MODULE.bazel both declare."""

load("//tf_targets/private/cuda:find_nvcc.bzl", "find_nvcc")
load("//tf_targets/private/lean:repositories.bzl", "lean_repositories")
load("//tf_targets/private/runtime/api:embed.bzl", "models_repository")
load("//tf_targets/private/wheel:repositories.bzl", "wheel_repositories")

# buildifier: disable=unnamed-macro
def declare_repositories(origin, cuda, cuda_version, strip_prefix, toolchain, embed, **source):
    """Declares a wheel or a lean build's sources, and the nvcc for custom ops.

    Args:
      origin: As for `tflibs_repositories`.
      cuda: Likewise.
      cuda_version: Likewise.
      strip_prefix: Likewise.
      toolchain: Likewise.
      embed: Likewise.
      **source: Its other arguments.
    """
    find_nvcc(name = "tflibs_nvcc")
    if embed:
        models_repository(name = "tflibs_models", paths = embed)
    if origin == "wheel":
        wheel_repositories(cuda = cuda, **source)
    else:
        lean_repositories(origin = origin, cuda_version = cuda_version, strip_prefix = strip_prefix, toolchain = toolchain, **source)
