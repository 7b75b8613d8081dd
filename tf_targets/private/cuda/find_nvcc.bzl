"""A repository that describes this machine's nvcc. Without one it fails only where CUDA is compiled."""

load(":search.bzl", "find_toolkit")

# Built where none is chosen, as far as nvcc knows them. The last also runs on later GPUs.
_DEFAULT_ARCHITECTURES = ["60", "70", "75", "80", "90"]

# A distribution's toolkit shares /usr/include, so only names that start like CUDA's are taken.
_HEADER_PREFIXES = tuple((
    "builtin_types channel_descriptor common_functions cooperative_groups crt cu device_ driver_ " +
    "host_ library_types math_ mma nv sm_ surface_ texture_ thrust vector_"
).split(" "))

def _folder_with(repository_ctx, settings, option, usual, file):
    """The first folder with that file, of those that nvcc gives to the host compiler."""
    folders = [word[len(option):] for word in settings.split('"') if word.startswith(option)]
    for folder in folders + usual:
        if repository_ctx.path(folder + "/" + file).exists:
            return repository_ctx.path(folder).realpath
    return None

def _describe(repository_ctx):
    root = find_toolkit(repository_ctx, [repository_ctx.os.environ.get("TFLIBS_NVCC_ROOT")], "")
    if not root:
        return {"problem": "No nvcc is found. Fix: install the CUDA toolkit, name its folder with `tflibs gen --cuda-path`, or use --cpu."}
    nvcc = repository_ctx.path(root + "/bin/nvcc").realpath
    settings = repository_ctx.execute([nvcc, "--dryrun", "-x", "cu", "/dev/null"]).stderr
    include = _folder_with(repository_ctx, settings, "-I", ["/usr/include"], "cuda_runtime.h")
    runtime = "libcudart_static.a"
    usual = [str(nvcc.dirname.dirname.get_child("lib")), "/usr/lib/%s-linux-gnu" % repository_ctx.execute(["uname", "-m"]).stdout.strip()]
    lib = _folder_with(repository_ctx, settings, "-L", usual, runtime)
    if not include or not lib:
        return {"problem": "%s finds no %s. Fix: install the CUDA runtime's development files." % (nvcc, runtime if include else "cuda_runtime.h")}
    for header in include.readdir():
        if header.basename.startswith(_HEADER_PREFIXES):
            repository_ctx.symlink(header, "third_party/gpus/cuda/include/" + header.basename)
    repository_ctx.symlink(lib.get_child(runtime), "lib/" + runtime)

    known = [line.partition("_")[2] for line in repository_ctx.execute([nvcc, "--list-gpu-arch"]).stdout.splitlines()]
    chosen = [word for word in repository_ctx.os.environ.get("TFLIBS_NVCC_ARCHS", "").split(",") if word]
    unknown = [word for word in chosen if word.partition("_")[2] not in known]
    usable = [number for number in _DEFAULT_ARCHITECTURES if number in known]
    if unknown or not (chosen or usable):
        return {"problem": "%s cannot compile for %s. Fix: give `tflibs gen --compute` some of %s, or name another toolkit with --cuda-path." %
                           (nvcc, ", ".join(unknown) or "the usual GPUs", ", ".join(["sm_" + number for number in known]))}
    return {
        "capabilities": known,
        "compute": chosen or ["sm_" + number for number in usable[:-1]] + ["compute_" + usable[-1]],
        "nvcc": str(nvcc),
        "version": repository_ctx.execute([nvcc, "--version"]).stdout.strip().splitlines()[-1],
    }

def _find_nvcc_impl(repository_ctx):
    label = repository_ctx.attr._build_file
    template = repository_ctx.path(label)
    found = _describe(repository_ctx)
    values = {'"{%s}"' % name: repr(found.get(name, "")) for name in ["nvcc", "problem", "version"]}
    values.update({'["{%s}"]' % name: repr(found.get(name, [])) for name in ["capabilities", "compute"]})
    values['"@tflibs//'] = '"%s//' % str(label).split("//")[0]
    repository_ctx.template("BUILD.bazel", template, values, executable = False)

find_nvcc = repository_rule(
    implementation = _find_nvcc_impl,
    attrs = {"_build_file": attr.label(default = Label("//tf_targets/private/cuda:nvcc.BUILD"))},
    configure = True,
    environ = ["CUDA_PATH", "PATH", "TFLIBS_NVCC_ARCHS", "TFLIBS_NVCC_ROOT"],
    local = True,
)
