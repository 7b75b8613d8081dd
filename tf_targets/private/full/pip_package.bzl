"""A program that puts the wheel of a full build into a folder."""

def _runfiles_path(ctx, file):
    path = file.short_path
    return path[len("../"):] if path.startswith("../") else ctx.workspace_name + "/" + path

def _quoted(text):
    return "'%s'" % text.replace("'", "'\\''")

def _pip_package_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.expand_template(
        template = ctx.file._script,
        output = script,
        substitutions = {
            "@OUTPUTS@": " ".join([_quoted(_runfiles_path(ctx, file)) for file in ctx.files.upstream]),
            "@PYTHON@": _quoted(ctx.configuration.default_shell_env.get("PYTHON_BIN_PATH", "")),
            "@WORKSPACE@": _quoted(ctx.workspace_name),
        },
        is_executable = True,
    )
    runfiles = ctx.runfiles(ctx.files.upstream).merge(ctx.attr.upstream[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = script, runfiles = runfiles)]

pip_package = rule(
    implementation = _pip_package_impl,
    attrs = {
        "checks": attr.label_list(),
        "upstream": attr.label(mandatory = True, doc = "TensorFlow's own target for the wheel."),
        "_script": attr.label(allow_single_file = True, default = Label("//tf_targets/private/full:package_wheel.sh")),
    },
    executable = True,
)
