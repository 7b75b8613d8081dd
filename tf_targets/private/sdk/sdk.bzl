"""`sdk`, `sdk_tar` and `sdk_deb` for any origin, from Bazel 0.24 on. docs/sdk.md describes them."""

load("//tf_targets/private:cc_compat.bzl", "archive_of", "link_inputs", "merged_cc_info")
load(":components.bzl", _component = "component")
load(":graph.bzl", "GraphInfo")
load(":labels.bzl", "sdk_labels", _sdk_api = "sdk_api")

component = _component
sdk_api = _sdk_api

def _graph_impl(ctx):
    info = merged_cc_info(ctx.attr.deps)
    context = info.compilation_context
    inputs = link_inputs(info.linking_context)
    return [GraphInfo(
        archives = [archive_of(library) for library in inputs.libraries if archive_of(library)],
        defines = context.defines.to_list(),
        flags = inputs.flags,
        headers = context.headers,
        quote_roots = context.quote_includes.to_list(),
        roots = context.includes.to_list() + context.system_includes.to_list(),
        shared = [library.dynamic_library for library in inputs.libraries if not archive_of(library) and library.dynamic_library],
    )]

_graph = rule(implementation = _graph_impl, attrs = {"deps": attr.label_list(providers = [CcInfo])})

def sdk(name, version, c_api, cc_api, libraries, plan, components, **options):
    """Defines the public labels `sdk`, `sdk_tar` and `sdk_deb`.

    For prebuilt libraries:

        sdk(
            name = name + "_sdk",
            version = "2.15.1",
            c_api = sdk_api(headers = ["@wheel//:headers"], shared = ["libtensorflow.so", "libtensorflow_framework.so"]),
            cc_api = sdk_api(headers = ["@wheel//:headers"], shared = ["libtensorflow_cc.so", "libtensorflow_framework.so"]),
            libraries = ["@wheel//:libtensorflow_cc.so.2", "@wheel//:libtensorflow_framework.so.2"],
            links = {"libtensorflow.so": "libtensorflow_cc.so.2"},
            plan = {"kernels": "full", "origin": "wheel"},
            components = [component("tensorflow", "2.15.1", "Apache-2.0", "pkg:pypi/tensorflow-cpu@2.15.1", sha256)],
            files = {"@wheel//:LICENSE": "licenses/tensorflow", "@wheel//:THIRD_PARTY_NOTICES.txt": "licenses/tensorflow"},
            abi = 1,
            compiler = "clang 17",
            cxx_standard = 17,
        )

    Args:
      name: The prefix of the internal targets.
      version: TensorFlow's, such as "2.14.1".
      c_api: An `sdk_api`: the headers, libraries, defines and link flags of the package `tensorflow`.
      cc_api: The same for `tensorflow_cc`.
      libraries: Targets whose archives and shared libraries go into lib/. Their other files are
        not built. Of libx.so, libx.so.2 and libx.so.2.1, each becomes a link to the next, and a
        missing libx.so is added.
      plan: The manifest's `plan`, a dict of strings, numbers, booleans and lists of them. It has
        at least `kernels` ("lean", "full" or "prebuilt"). `version` is added.
      components: A `component` for each piece of software inside, TensorFlow included. A
        repository that the APIs' `graph` uses and no component names is added under its own name.
      **options: Any of these.
        ops: The lines of the op list. Default: None, for every op.
        cuda: None for the CPU. Else a dict like `plan`, with what is known of `version`, `cudnn`
          and `capabilities`. It adds the packages `tensorflow_gpu` and `tensorflow_cc_gpu`.
        toolkit: An `nvcc_toolkit`, whose version replaces `$(CUDA_VERSION)` in `cuda`.
        files: For further targets, the folder of the SDK that their files go into.
        links: For further names in lib/, the name there that each leads to.
        probe: probe.cc, if the libraries are not compiled as a `cc_library` would be.
        abi: The libraries' _GLIBCXX_USE_CXX11_ABI, 0 or 1.
        compiler: What compiled the libraries, such as "gcc 12.2.0".
        cxx_standard: Their C++ standard, such as 17.
        ndebug: Whether they were compiled with NDEBUG, 0 or 1. These four default to the toolchain's.
    """
    sdk_labels(name, _graph, version, c_api, cc_api, libraries, plan, components, **options)
