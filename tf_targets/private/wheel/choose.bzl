"""Pure functions from a release and a machine to one wheel."""

load(":pins.bzl", "WHEELS")

_FROM_SOURCE = "build from source with `tflibs gen --from upstream`"

def _numbers(version):
    return [int(part) for part in version.split(".") if part.isdigit()]

def parse_name(file):
    """The parts of a wheel's file name.

    Args:
      file: Such as tensorflow_cpu-2.22.0-cp311-cp311-manylinux_2_27_x86_64.whl.

    Returns:
      A dict of its `project`, `version`, `python`, first `platform` tag and oldest `glibc`.
    """
    parts = file[:-len(".whl")].split("-")
    if len(parts) < 5 or not file.endswith(".whl"):
        fail("%r is not named like a wheel. Fix: keep the name that pip gave it." % file)
    platform = parts[-1].split(".")[0]
    return {
        "glibc": ".".join(platform.split("_")[1:3]) if platform.startswith("manylinux_") else "",
        "platform": platform,
        "project": parts[0].replace("_", "-"),
        "python": parts[-3],
        "version": parts[1],
    }

def check_fit(file, machine):
    """Fails unless the wheel's libraries can load on the machine.

    Args:
      file: The wheel's name.
      machine: A dict of its `system` and `cpu`, as uname has them, and its `glibc` or "".
    """
    name = parse_name(file)
    if machine["system"] != "Linux" or "linux" not in name["platform"] or not name["platform"].endswith("_" + machine["cpu"]):
        fail("%s is no wheel for this machine (%s on %s). Fix: use one for Linux and this CPU, or %s." %
             (file, machine["system"], machine["cpu"], _FROM_SOURCE))
    if _numbers(machine["glibc"]) < _numbers(name["glibc"]):
        fail("%s needs glibc %s, and this machine has %s. Fix: use a newer system or an older release, or %s." %
             (file, name["glibc"], machine["glibc"] or "another C library", _FROM_SOURCE))

def wheels_for(cpu, cuda):
    """The pinned wheels of every release for a CPU such as "x86_64", with their hashes. Arm's have no CUDA."""
    project = "tensorflow-cpu" if cpu == "x86_64" and not cuda else "tensorflow"
    fitting = [file for file in WHEELS if parse_name(file)["project"] == project and file.endswith("_%s.whl" % cpu)]
    return {file: WHEELS[file] for file in fitting if cpu == "x86_64" or not cuda}

def choose_wheel(version, cuda, machine):
    """Finds the pinned wheel for a machine.

    Args:
      version: Such as "2.15.1".
      cuda: Whether it must have CUDA.
      machine: As for `check_fit`.

    Returns:
      A key of `WHEELS`.
    """
    versions = {parse_name(file)["version"]: None for file in WHEELS}
    if version not in versions:
        fail("No wheel of TensorFlow %r is pinned. Fix: use one of %s, or give the `path` of a wheel." % (version, ", ".join(versions.keys())))
    here = wheels_for(machine["cpu"], cuda).keys() if machine["system"] == "Linux" else []
    found = [file for file in here if parse_name(file)["version"] == version]
    if not found:
        fail("TensorFlow %s has no %s wheel for this platform (%s on %s). Fix: %s." % (
            version,
            "CUDA" if cuda else "CPU",
            machine["system"],
            machine["cpu"],
            "run `tflibs gen --tf %s`" % parse_name(here[0])["version"] if here else "run `tflibs gen --cpu`" if cuda else _FROM_SOURCE,
        ))
    check_fit(found[0], machine)
    return found[0]

def pip_arguments(file):
    """What makes `pip download` get this very file, whatever Python runs it."""
    name = parse_name(file)
    return [
        "--python-version=%s.%s" % (name["python"][2], name["python"][3:]),
        "--platform=" + name["platform"],
        "%s==%s" % (name["project"], name["version"]),
    ]
