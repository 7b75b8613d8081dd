"""The SDK of a full build, for every Bazel. The callers bring the macro."""

load("//tf_targets/private:unavailable.bzl", "unavailable")
load("//tf_targets/private/runtime/api:api.bzl", "MODEL_API")
load("//tf_targets/private/sdk:components.bzl", "component")
load("//tf_targets/private/sdk:labels.bzl", "sdk_api")

def full_sdk(name, macro, version, os, apis, plan, cuda, headers = {}):
    """Defines `sdk`, `sdk_tar` and `sdk_deb`.

    Args:
      name: As for `tflibs_full_libraries`.
      macro: `sdk`, or `legacy_sdk`.
      version: The release.
      os: "linux", "macos" or "windows".
      apis: The result of `full_labels`.
      plan: The choices, for the manifest.
      cuda: As for `sdk`.
      headers: For each API's name, a target with its headers. Default: TensorFlow's own targets.
    """
    if os != "linux":
        for label in ["sdk", "sdk_deb", "sdk_tar"]:
            unavailable(label, "is made for Linux only", "build libtensorflow, or run `tflibs gen --os linux`")
        return
    macro(
        name = name + "_sdk",
        # TensorFlow's dependencies are added by the names of their repositories.
        components = [component("tensorflow", version, "Apache-2.0", "pkg:generic/tensorflow@" + version, repository = "org_tensorflow")],
        cuda = cuda,
        libraries = [api.stem for api in apis] + [api.archive["name"] for api in apis],
        plan = dict(plan, kernels = "full"),
        version = version,
        **{
            api.name: sdk_api(
                graph = api.deps,
                headers = [headers[api.name]] if headers else api.deps + [MODEL_API],
                shared = [api.stem + ".so"],
                static = api.archive["out"],
            )
            for api in apis
        }
    )
