"""Where an installed CUDA toolkit is looked for, by every route, by `gen` and by `doctor`.

It loads in any Bazel.
"""

# In order, each with whether TensorFlow's own `configure` looks there too. VERSION is the wanted one.
_PLACES = [
    ("$CUDA_PATH", False),
    ("$NVCC_ROOT", False),
    ("/usr/local/cuda-VERSION", True),
    ("/usr/local/cuda", True),
    ("/opt/cuda", False),
    ("/usr", True),
]

def toolkit_folders(named, version, environ, nvcc, for_tensorflow = False):
    """The folders to try, in order.

    Args:
      named: The folders that the user chose. If there is one, no other is tried.
      version: The wanted toolkit, such as "12.2", or "" for any.
      environ: The environment.
      nvcc: The real path of the nvcc on PATH, or "".
      for_tensorflow: Whether TensorFlow's own rules must find it, as in a full build.

    Returns:
      Their paths.
    """
    chosen = [folder for folder in named if folder]
    if chosen:
        return chosen
    values = {"$CUDA_PATH": environ.get("CUDA_PATH", ""), "$NVCC_ROOT": nvcc.rpartition("/bin/")[0]}
    places = [place for place, shared in _PLACES if (shared or not for_tensorflow) and (version or "VERSION" not in place)]
    folders = [values.get(place, place.replace("VERSION", version)) for place in places]
    return [folder for index, folder in enumerate(folders) if folder and folder not in folders[:index]]

def toolkit_version(cuda_h):
    """From the text of cuda.h, a version such as "12.2", or ""."""
    number = cuda_h.partition("#define CUDA_VERSION")[2].partition("\n")[0].strip()
    return "%d.%d" % (int(number[:-3]), int(number[-3:-1], 10)) if number.isdigit() and len(number) > 3 else ""

def find_toolkit(repository_ctx, named, version):
    """The first of those folders that has nvcc and the version, or else None.

    Args:
      repository_ctx: The rule's context.
      named: As for `toolkit_folders`.
      version: Likewise.

    Returns:
      Its path.
    """
    nvcc = repository_ctx.which("nvcc")
    for folder in toolkit_folders(named, version, repository_ctx.os.environ, str(nvcc.realpath) if nvcc else ""):
        header = repository_ctx.path(folder + "/include/cuda.h")
        if repository_ctx.path(folder + "/bin/nvcc").exists and (not version or header.exists and toolkit_version(repository_ctx.read(header)) == version):
            return folder
    return None
