"""Runs nvcc as an action, with the C++ toolchain's compiler for the host's part."""

NvccInfo = provider(
    doc = "A CUDA toolkit's compiler.",
    fields = {
        "capabilities": "What it compiles for, such as `90`.",
        "flags": "What it needs in every command.",
        "files": "All that it reads, as far as Bazel knows the files.",
        "run": "The `executable`, the `env` and what else an action needs to run it.",
        "version": "The toolkit's version.",
    },
)

_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"

def installed_nvcc(path, capabilities, version):
    """The `NvccInfo` of a toolkit that lies outside Bazel."""
    return NvccInfo(
        capabilities = capabilities,
        files = depset(),
        flags = [],
        run = {
            # With the version here, no cache serves another nvcc's code.
            "env": {"PATH": _SYSTEM_PATH, "TFLIBS_NVCC_VERSION": version},
            "executable": path,
            "execution_requirements": {"no-remote-exec": "1"},
        },
        version = version,
    )

def _nvcc_toolkit_impl(ctx):
    root = ctx.file.nvcc.dirname.rpartition("/")[0]
    return [NvccInfo(
        capabilities = ctx.attr.capabilities,
        files = depset(ctx.files.files),
        # The profile would look for the toolkit's parts where its installer put them.
        flags = ["--dont-use-profile", "--libdevice-directory", root + "/nvvm/libdevice"],
        run = {
            "env": {"PATH": "%s/bin:%s/nvvm/bin:%s" % (root, root, _SYSTEM_PATH), "PWD": "/proc/self/cwd"},
            "executable": ctx.file.nvcc,
        },
        version = ctx.attr.version,
    )]

nvcc_toolkit = rule(
    implementation = _nvcc_toolkit_impl,
    attrs = {
        "capabilities": attr.string_list(),
        "files": attr.label_list(allow_files = True),
        "nvcc": attr.label(allow_single_file = True, doc = "In a folder bin/ beside nvvm/."),
        "version": attr.string(),
    },
)

_MODE_FLAGS = {"dbg": ["-g", "-lineinfo"], "fastbuild": [], "opt": ["-O2", "-DNDEBUG"]}

def _memory(_os, _inputs):
    return {"cpu": 1, "memory": 3500}

def _architectures(toolkit, compute):
    flags = []
    for name in compute:
        kind, _, number = name.partition("_")
        if kind not in ["sm", "compute"] or number not in toolkit.capabilities:
            fail("The nvcc of CUDA %s cannot compile for %r. Fix: run `tflibs gen --compute` with some of sm_%s." %
                 (toolkit.version, name, ", sm_".join(toolkit.capabilities)))
        code = "[sm_%s,%s]" % (number, name) if kind == "compute" else name
        flags.append("--generate-code=arch=compute_%s,code=%s" % (number, code))
    return flags

def run_nvcc(ctx, cc, toolkit, compute, source, output, context, flags, inputs, message):
    """Compiles one CUDA file.

    Args:
      ctx: The rule's context.
      cc: The result of `configure_cc`.
      toolkit: An `NvccInfo`.
      compute: Each is sm_NN for machine code, or compute_NN for that and PTX.
      source: The file to compile.
      output: The object file to write.
      context: The compilation context, with headers, include paths and defines.
      flags: Further flags for nvcc.
      inputs: Files read besides `source` and the headers.
      message: What Bazel shows meanwhile.
    """
    host = cc_common.get_tool_for_action(action_name = "c++-compile", feature_configuration = cc.features)
    users = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts
    defines = ["-D" + define for define in context.defines.to_list()] + [flag for flag in users if flag.startswith(("-D", "-U"))]
    arguments = ctx.actions.args()
    arguments.add_all(["-x", "cu", "-c", source, "-o", output, "-ccbin", host, "-std=c++17", "-Xcompiler=-fPIC"] + toolkit.flags)

    # Otherwise the names of temporary files, which are random, end up in the object.
    arguments.add("--objdir-as-tempdir")

    # Eigen and Abseil call constexpr functions of the host from device code.
    arguments.add("--expt-relaxed-constexpr")
    arguments.add_all(["-D_FORCE_INLINES", "-Xfatbin=-compress-all"])
    arguments.add_all(_architectures(toolkit, compute) + _MODE_FLAGS[ctx.var["COMPILATION_MODE"]])

    # To nvcc, a comma parts two values.
    arguments.add_all([flag.replace(",", "\\,") for flag in defines])
    arguments.add_all(depset([".", ctx.bin_dir.path], transitive = [context.quote_includes, context.includes]), format_each = "-I%s")
    arguments.add_all(context.system_includes, before_each = "-isystem")
    arguments.add_all(flags)
    ctx.actions.run(
        arguments = [arguments],
        inputs = depset([source] + inputs, transitive = [context.headers, toolkit.files, cc.files]),
        outputs = [output],
        mnemonic = "TflibsNvcc",
        progress_message = message,
        resource_set = _memory,
        **toolkit.run
    )
