"""Runs sdk_tool. It uses nothing that Bazel 0.17 lacks."""

load("//tf_targets/private:common.bzl", "BAZEL")
load(":public_headers.bzl", "PUBLIC_FOLDERS")
load(":text.bzl", "unique")

TOOL_ATTRS = {
    "probe": attr.label(doc = "probe.cc, compiled as the libraries are.", default = Label("//tf_targets/private/sdk:probe")),
    "_templates": attr.label(default = Label("//tf_targets/private/sdk:templates")),
    "_tool": attr.label(default = Label("//tf_targets/private/sdk:sdk_tool"), executable = True, cfg = BAZEL.tool_configuration),
}

# A sandbox, a cache or a remote worker would turn an SDK's links into copies.
KEEPS_LINKS = {"local": "1", "no-cache": "1"}

def template(ctx, name):
    return [file.path for file in ctx.files._templates if file.basename == name + ".in"][0]

def fact_steps(facts, scope = ""):
    return [["fact", scope, name, line] for name, text in sorted(facts.items()) for line in text.split("\n")]

def header_steps(language, quote_roots, roots, headers):
    """The steps that tell where the headers of "c" or "cc" are."""
    return (
        [["root", language, "quote", root] for root in unique(quote_roots)] +
        [["root", language, "any", root] for root in unique(roots)] +
        [["header", language, file.path] for file in headers] +
        [["offer", language, folder] for folder in PUBLIC_FOLDERS]
    )

def run_tool(ctx, command, steps, inputs, output, **options):
    """Registers the action that writes `output`.

    Args:
      ctx: A rule with `TOOL_ATTRS`.
      command: "headers", "sdk", "tar" or "deb".
      steps: The job, as lists of words.
      inputs: Depsets of the files that the steps name.
      output: A file or a folder.
      **options: Further arguments of `actions.run`.
    """
    job = ctx.actions.declare_file("_sdk/%s.job" % ctx.label.name)
    probe = ctx.files.probe[0]
    ctx.actions.write(job, "".join(["\t".join(step) + "\n" for step in steps + [["probe", probe.path]]]))
    ctx.actions.run(
        executable = ctx.executable._tool,
        arguments = [command, job.path, output.path],
        inputs = depset([job, probe] + ctx.files._templates, transitive = inputs),
        outputs = [output],
        use_default_shell_env = True,
        **options
    )
