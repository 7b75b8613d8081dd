"""A wheel's shared libraries as C++ targets, and as files under their usual names."""

load("//tf_targets/private:cc_compat.bzl", "CC_TOOLCHAINS", "CC_TOOLCHAIN_ATTRS", "configure_cc", "linking_context")

WheelInfo = provider(doc = "Marks the libraries of a wheel.", fields = {"cuda": "Whether they have CUDA."})

# The wheel has no libtensorflow of its own: the C API is in the other two.
_LINKS = {
    "libtensorflow.so": "libtensorflow.so.2",
    "libtensorflow.so.2": "libtensorflow_cc.so.2",
    "libtensorflow_cc.so": "libtensorflow_cc.so.2",
    "libtensorflow_framework.so": "libtensorflow_framework.so.2",
}

def _wheel_import_impl(ctx):
    cc = configure_cc(ctx)
    libraries = [
        cc_common.create_library_to_link(
            actions = ctx.actions,
            cc_toolchain = cc.toolchain,
            feature_configuration = cc.features,
            dynamic_library = file,
        )
        for file in ctx.files.libraries
    ]

    # A C++ program may call only the framework, and still needs the first library's kernels.
    flags = ["-Wl,--push-state,--no-as-needed", libraries[0].dynamic_library.path, "-Wl,--pop-state"]
    files = {}
    for file in ctx.files.libraries:
        files[file.basename] = ctx.actions.declare_file(file.basename)
        ctx.actions.symlink(output = files[file.basename], target_file = file)
    for name, target in sorted(_LINKS.items(), reverse = True):
        files[name] = ctx.actions.declare_file(name)
        ctx.actions.symlink(output = files[name], target_file = files[target])
    return [
        DefaultInfo(files = depset(files.values())),
        CcInfo(linking_context = linking_context(ctx, libraries, flags, [])),
    ]

wheel_import = rule(
    implementation = _wheel_import_impl,
    attrs = CC_TOOLCHAIN_ATTRS | {"libraries": attr.label(doc = "In link order.")},
    fragments = ["cpp"],
    toolchains = CC_TOOLCHAINS,
)

def _wheel_api_impl(ctx):
    context = ctx.attr.headers[CcInfo].compilation_context
    old_abi = "-D_GLIBCXX_USE_CXX11_ABI=0"
    if "_GLIBCXX_USE_CXX11_ABI=1" in context.defines.to_list() and old_abi in ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts:
        fail("The wheel has the C++11 ABI, and this build has %s. Fix: remove that flag, or use the C API." % old_abi)
    return [
        DefaultInfo(files = depset(ctx.files.libraries + ctx.files.headers)),
        CcInfo(compilation_context = context, linking_context = ctx.attr.libraries[CcInfo].linking_context),
        WheelInfo(cuda = ctx.attr.cuda),
    ]

wheel_api = rule(
    implementation = _wheel_api_impl,
    attrs = {
        "checks": attr.label_list(doc = "Targets that must pass analysis."),
        "cuda": attr.bool(),
        "headers": attr.label(providers = [CcInfo]),
        "libraries": attr.label(providers = [CcInfo], doc = "A `wheel_import`."),
    },
    fragments = ["cpp"],
)
