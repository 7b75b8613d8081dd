"""Pure functions from the ops on the GPU to the units of a CUDA build."""

load("//tf_targets/private/lean:grouping.bzl", "group_files", "group_paths", "registering", "templates", "want_list")
load("//tf_targets/private/lean:selection.bzl", "accepts", "with_needs")
load("//tf_targets/private/lean:types.bzl", "TYPES", "keep_only", "type_set")

# How TensorFlow's source may spell a type, beside its name.
_SPELLINGS = {"int32": ["int"]}

def _split(text):
    return [word for word in text.split(" ") if word]

def _wants(op, attrs):
    return [(op, "", "0")] + [(op, name, type_set(types)) for name, types in attrs.items() if types]

def _kernel_words(text, constraints, attrs):
    words = []
    for word in _split(text):
        name = word[1:]
        words += [each for each in _split(constraints[name]) if each in (attrs.get(name) or TYPES)] if word[0] == "=" else [word]
    return words

def _with_words(types, words):
    return [name for name in TYPES if name in types or name in words]

def _add(needed, path, words):
    """Whether that is news."""
    known = needed.get(path)
    needed[path] = dict(known or {}, **{word: None for word in words})
    return needed[path] != known

def _close(files, needed, types):
    """Adds to `needed`, which has the words that each file must keep, what those files need."""
    for _ in files:
        news = False
        for path in [path for path in needed if path in files]:
            own = _with_words(types, needed[path])
            for condition, needs in files[path].get("needs", {}).items():
                if all([name in own for name in _split(condition)]):
                    news = any([_add(needed, other, _split(words)) for other, words in needs.items()]) or news
        if not news:
            break

def _own_preambles(release, paths, types):
    texts = [text for start, text in release["gpu"]["preambles"].items() if [path for path in paths if path.startswith(start)]]
    return "\n#define TFLIBS_TYPES ::tflibs::" + type_set(types) + "".join(texts) if texts else ""

def _header_preambles(release, paths):
    names = [name for path in paths for name in release["files"].get(path, {}).get("libraries", []) + release["gpu"]["libraries"].get(path, [])]
    return "".join([release["header_preambles"].get(name, "") for name in names])

def surveyed_preamble(release, path, types):
    """The C++ that precedes a file in the survey, which records every GPU kernel."""
    template = release["templates"].get(path)
    return registering([], types) + (templates(template) if template else "") + _own_preambles(release, [path], types) + _header_preambles(release, [path])

def _device_unit(release, paths, needed, wants, types):
    kept = {word: None for path in paths for word in needed[path]}
    known = {word: None for path in paths for word in _split(release["gpu"]["files"][path].get("words", ""))}
    dropped = [word for word in sorted(known) if word not in kept]

    # The source may spell these two as std::complex of a plain type.
    dropped = [word for word in dropped if {"double": "complex128", "float": "complex64"}.get(word) not in kept]
    dropped += [spelling for word in dropped if word in TYPES for spelling in [word + "_t"] + _SPELLINGS.get(word, [])]
    own = _with_words(types, kept)
    lines = ["#define EIGEN_USE_GPU", '#include "tensorflow/core/framework/register_types.h"'] + keep_only(own)
    if [path for path in paths if release["gpu"]["files"][path].get("registers")]:
        registered = [want for path in paths for want in wants.get(path, [])]
        lines = ['#include "tflibs/cuda/prelude.h"', registering([], own), want_list("kWantedOnGpu", registered), _header_preambles(release, paths)]
    return {"dropped": dropped, "paths": paths, "preamble": "\n".join(lines) + _own_preambles(release, paths, own)}

def cuda_units(release, on_gpu, types, files):
    """Shares the files out between the compilers.

    Args:
      release: The release's data.
      on_gpu: The first result of `place`.
      types: The first result of `select_files`.
      files: Its second result.

    Returns:
      Three results of `group_files`: the units that are as in a build for the CPU, those that the
      host's compiler compiles with CUDA, and those for nvcc, with the words that it has `dropped`.
    """
    gpu = release["gpu"]
    wants, needed = {}, {}
    for op, attrs in on_gpu.items():
        for path, constraints, needs in gpu["ops"][op]["kernels"]:
            in_use = dict(attrs, **{"*": types})
            if accepts(constraints, in_use):
                wants[path] = wants.get(path, []) + [want for want in _wants(op, attrs) if want not in wants.get(path, [])]
                _add(needed, path, [])
                for other, words in needs.items():
                    _add(needed, other, _kernel_words(words, constraints, in_use))

    # Only CUDA's prelude can hold back the variables' kernels for the default device.
    for path in [row[0] for op in gpu["variable_ops"] for row in gpu["ops"][op]["kernels"] if row[0] in files]:
        _add(needed, path, [])
    for companion, start in gpu["companions"].items():
        if [path for path in list(files) + list(needed) if path.startswith(start)]:
            _add(needed, companion, [])
    _close(gpu["files"], needed, types)

    with_cuda = sorted([path for path in needed if path in gpu["files"]])
    files = {path: files.get(path, []) for path in with_needs(release, list(files) + [path for path in needed if path in release["files"]], types)}
    grouped = dict(release, families = dict(release["families"], **gpu["families"]))
    host = group_files(grouped, types, {path: files.get(path, []) for path in with_cuda if not path.endswith(".cu.cc")})
    for unit in host.values():
        unit["libraries"] += [name for path in unit["paths"] for name in gpu["libraries"].get(path, [])]
        unit["preamble"] += _own_preambles(release, unit["paths"], types)
        unit["preamble"] += "\n" + want_list("kWantedOnGpu", [want for path in unit["paths"] for want in wants.get(path, [])])
    device = group_paths(grouped, {path: [] for path in with_cuda if path.endswith(".cu.cc")})
    return (
        group_files(release, types, {path: each for path, each in files.items() if path not in with_cuda}),
        host,
        {name: _device_unit(release, paths, needed, wants, types) for name, paths in device.items()},
    )
