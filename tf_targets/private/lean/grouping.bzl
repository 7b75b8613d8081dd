"""Pure functions from the chosen files to translation units, and the C++ that precedes each."""

load(":types.bzl", "TYPES", "keep_only", "type_set")

def want_list(name, wants):
    """Defines the array `tflibs::NAME` for prelude.h."""
    rows = ['{"%s", "%s", %s},' % want for want in wants or [("", "", "0")]]
    return "\n".join(["namespace tflibs { constexpr Want %s[] = {" % name] + rows + ["}; }"])

def registering(wants, types, record = ""):
    """The C++ that makes a unit register `wants`, and skip all but `types`."""
    return "\n".join(keep_only(types) + ["#define TFLIBS_RECORD " + record, want_list("kWanted", wants)])

_RECORDED = '__attribute__((section(".tflibs"), used))'

# Registers all that a file has, and records it in the object for the survey.
EVERYTHING = registering([("*", "", "0")], TYPES, _RECORDED)

def recorded_with_float_only(attrs):
    """For the survey: records all that a file has, but compiles `attrs` for float alone."""
    return registering([("*", name, type_set(["float"])) for name in attrs], TYPES, _RECORDED)

def templates(template):
    """Includes a header of templates, whose own instantiations then loop over no type."""
    _, rank, header = template
    loops = ["TF_CALL_" + name for name in TYPES + ["tstring"]]
    return "\n".join(
        [""] + ['#pragma push_macro("%s")' % name for name in loops] +
        [line % name for name in loops for line in ["#undef %s", "#define %s(m)"]] +
        ["#define %s 1" % rank, '#include "tensorflow/core/kernels/%s"' % header, "#undef " + rank] +
        ['#pragma pop_macro("%s")' % name for name in loops],
    )

def _family(release, path):
    for name, (_, starts) in release["families"].items():
        if path.startswith(tuple(starts)):
            return name
    return None

def group_paths(release, files):
    """Puts files of one family together.

    Args:
      release: As for `select_files`.
      files: As for `group_files`.

    Returns:
      The paths of each unit, by its name.
    """
    groups, members = {}, {}
    for path, wants in files.items():
        # A whole file is large, and is then the same object as the survey's.
        family = _family(release, path) if wants != None else None
        if family:
            members.setdefault(family, []).append(path)
        else:
            groups[path[:-len(".cc")]] = [path]
    for family, paths in members.items():
        most = release["families"][family][0]
        for start in range(0, len(paths), most):
            groups["%s_%d" % (family, start // most)] = paths[start:start + most]
    return groups

def group_files(release, types, files):
    """Puts the files into units.

    Args:
      release: As for `select_files`.
      types: The first result of `select_files`.
      files: Its second result, or a part of that.

    Returns:
      For each unit's name, a dict of its `paths`, its `preamble`, the `libraries` that it needs,
      and whether it is `cold`: whether it runs only while a model loads.
    """
    units = {}
    for name, paths in group_paths(release, files).items():
        preamble = EVERYTHING
        if files[paths[0]] != None:
            preamble = registering([want for path in paths for want in files[path]], types)
            preamble += "".join([templates(release["templates"][path]) for path in paths if path in release["templates"]])
        units[name] = {
            "cold": name.startswith("definitions_"),
            "libraries": sorted({each: None for path in paths for each in release["files"].get(path, {}).get("libraries", [])}),
            "paths": paths,
            "preamble": preamble,
        }
    return units
