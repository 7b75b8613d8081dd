"""Fails the build, naming the op, if the libraries would lack a kernel that is needed."""

load("//tf_targets/private/compile:units.bzl", "cc_units")
load(":emulator.bzl", "runnable_binary")

# 126: a platform without an emulator. 132: an illegal instruction. The text: TensorFlow's own
# check of the instruction set.
_RUN = """
"$1" <"$2" 2>"$3" && exit 0
status=$?
if [ $status = 126 ] || [ $status = 132 ] || grep -q "available on your machine" "$3"; then
  echo "tflibs: this machine cannot run the code that it builds, so its kernels are not checked." >&2
  exit 0
fi
cat "$3" >&2
exit 1
"""

def _run_probe_impl(ctx):
    ops = ctx.actions.declare_file(ctx.label.name + ".ops")
    ctx.actions.write(ops, "".join([line + "\n" for line in ctx.attr.ops]))
    log = ctx.actions.declare_file(ctx.label.name + ".log")
    ctx.actions.run_shell(
        command = _RUN,
        arguments = [ctx.executable.probe.path, ops.path, log.path],
        env = {"PATH": "/usr/bin:/bin"},
        inputs = ctx.files.probe + [ops],
        outputs = [log],
        mnemonic = "TflibsKernelCheck",
        progress_message = "Checking the kernels of %d ops" % len(ctx.attr.ops),
    )
    return [DefaultInfo(files = depset([log]))]

_run_probe = rule(
    implementation = _run_probe_impl,
    attrs = {
        "ops": attr.string_list(),
        "probe": attr.label(executable = True, cfg = "target"),
    },
)

def kernel_check(name, ops, prelude, deps, **common):
    """Links a program with `deps` and asks its registries for each op.

    Args:
      name: The target to build.
      ops: Lines such as `MatMul T=float`.
      prelude: The build's `cc_prelude`.
      deps: The runtime and the kernels.
      **common: Attributes of every rule.
    """
    cc_units(
        name = name + "_main",
        srcs = [Label("//tf_targets/private/lean:kernel_probe.cc")],
        prelude = prelude,
        **common
    )
    runnable_binary(name = name + "_probe", deps = [name + "_main"] + deps)
    _run_probe(name = name, ops = ops, probe = name + "_probe", **common)
