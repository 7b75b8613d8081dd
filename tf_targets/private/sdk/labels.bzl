"""The targets of an SDK. It uses nothing that Bazel 0.17 lacks."""

load("//tf_targets/private:shared_files.bzl", "INTERNAL")
load(":folder.bzl", "api_description", "sdk_folder")
load(":pack.bzl", "sdk_package")
load(":public_headers.bzl", "CC_HEADERS", "C_HEADERS")
load(":text.bzl", "json_flat", "json_lines", "json_object")

_PUBLIC = ["//visibility:public"]

def sdk_api(headers, shared = [], static = "", graph = [], defines = [], link_flags = [], public = []):
    """Describes the C API or the C++ API of an SDK.

    Args:
      headers: C++ targets that have the headers, as files, and their include paths. The SDK gets
        those that the public ones reach. The C++ API also takes over these targets' defines.
      shared: The names in lib/ of the shared libraries to link, in order. If there are several,
        they are linked with --no-as-needed.
      static: The name in lib/ of the archive, if there is one.
      graph: The C++ targets that the libraries are made of. They give the archive's link options,
        the shared libraries that it needs, and the components.
      defines: Further defines, such as "NAME=1". The one for the ABI is added by itself.
      link_flags: Further flags, which follow the libraries.
      public: Headers to start from, beside those in public_headers.bzl.

    Returns:
      The `c_api` or `cc_api` of `sdk`.
    """
    return struct(headers = headers, shared = shared, static = static, graph = graph, defines = defines, link_flags = link_flags, public = public)

def _describe(name, graph_rule, api, public):
    graph_rule(name = name + "_headers", deps = api.headers, **INTERNAL)
    graph_rule(name = name + "_graph", deps = api.graph, **INTERNAL)
    api_description(
        name = name,
        defines = api.defines,
        graph = name + "_graph",
        headers = name + "_headers",
        link_flags = api.link_flags,
        public = public + api.public,
        shared = api.shared,
        static = api.static,
        **INTERNAL
    )
    return name

# buildifier: disable=function-docstring-args
def sdk_labels(name, graph_rule, version, c_api, cc_api, libraries, plan, components, ops = None, cuda = None, files = {}, links = {}, abi = None, compiler = "", cxx_standard = None, ndebug = None, toolkit = None, probe = None):
    """Does the work of `sdk`, with the rule that gives this Bazel's `GraphInfo`."""
    given = {"abi": abi, "compiler": compiler or None, "cxx_standard": cxx_standard, "ndebug": ndebug}
    sdk_folder(
        name = "sdk",
        c_api = _describe(name + "_c", graph_rule, c_api, C_HEADERS),
        cc_api = _describe(name + "_cc", graph_rule, cc_api, CC_HEADERS),
        components = dict([item for each in components for item in each.items()]),
        cuda = cuda != None,
        facts = dict(
            {key: str(value) for key, value in given.items() if value != None},
            cuda = json_object(cuda),
            ops = "null" if ops == None else json_lines([json_flat(line) for line in ops]),
            plan = json_object(dict(plan, version = version)),
        ),
        further_files = files,
        libraries = libraries,
        links = links,
        probe = probe,
        toolkit = toolkit,
        version = version,
        visibility = _PUBLIC,
    )

    # Compressing a full build takes minutes, so `bazel build //...` leaves these out.
    for kind, file in [("deb", "tensorflow-sdk.deb"), ("tar", "tensorflow-sdk.tar.gz")]:
        sdk_package(name = "sdk_" + kind, out = file, kind = kind, sdk = "sdk", tags = ["manual"], version = version, visibility = _PUBLIC)
