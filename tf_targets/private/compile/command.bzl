"""Runs the C++ toolchain's compiler as an action that declares its memory."""

load("@tflibs_cc//:api.bzl", "cc_common")
load("//tf_targets/private:cc_compat.bzl", "is_cxx_standard")

def _light(_os, _inputs):
    return {"cpu": 1, "memory": 800}

def _heavy(_os, _inputs):
    return {"cpu": 1, "memory": 2500}

OPTIMISE = attr.string(
    default = "speed",
    doc = """What an optimised build aims at: "size" for code that seldom runs, "none" for a tool that runs once.""",
    values = ["none", "size", "speed"],
)

def optimisation(ctx):
    """Chooses the level of optimisation. One that the user chose is left as it is.

    Args:
      ctx: The context of a rule with `OPTIMISE`.

    Returns:
      The flags.
    """
    if ctx.attr.optimise == "none":
        return ["-O0"]
    chosen = [flag for flag in ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts if flag.startswith("-O")]
    if ctx.attr.optimise == "speed" or chosen or ctx.var["COMPILATION_MODE"] != "opt":
        return []
    return ["-Os"]

def run_compiler(ctx, cc, source, output, context, copts, inputs, heavy, message):
    """Compiles one C++ file with the toolchain's flags, then the user's, then ours.

    Args:
      ctx: The rule's context.
      cc: The result of `configure_cc`.
      source: The file to compile.
      output: The object file or precompiled header to write.
      context: The compilation context, with headers, include paths and defines.
      copts: Our own flags.
      inputs: Files read besides `source` and the headers.
      heavy: Whether the file instantiates Eigen, which takes gigabytes. Bazel runs only as
        many compiles at once as fit into the machine's memory.
      message: What Bazel shows meanwhile.
    """

    # The standard is ours to choose, so that of the user's code need not cost a new build.
    chosen = [flag for flag in ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts if not is_cxx_standard(flag)]
    variables = cc_common.create_compile_variables(
        feature_configuration = cc.features,
        cc_toolchain = cc.toolchain,
        user_compile_flags = chosen + [
            "-std=c++17",
            # Pinned third-party code: its warnings are nothing that a user can act on.
            "-w",
            # The archive must hold machine code, for any linker.
            "-fno-lto",
            "-fPIC",
            "-pipe",
        ] + copts,
        include_directories = context.includes,
        quote_include_directories = depset(["."], transitive = [context.quote_includes]),
        system_include_directories = context.system_includes,
        preprocessor_defines = context.defines,
    )
    action = {"action_name": "c++-compile", "feature_configuration": cc.features}
    flags = cc_common.get_memory_inefficient_command_line(variables = variables, **action)

    # With this PWD, neither debug information nor a precompiled header names the sandbox.
    env = {"PATH": "/usr/local/bin:/usr/bin:/bin", "PWD": "/proc/self/cwd"}
    env.update(cc_common.get_environment_variables(variables = variables, **action))
    ctx.actions.run(
        executable = cc_common.get_tool_for_action(**action),
        arguments = flags + ["-c", source.path, "-o", output.path],
        env = env,
        inputs = depset([source] + inputs, transitive = [context.headers, cc.toolchain.all_files]),
        outputs = [output],
        mnemonic = "TflibsCompile",
        progress_message = message,
        resource_set = _heavy if heavy else _light,
    )
