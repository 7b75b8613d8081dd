"""Takes the kernels of a workspace through the compilers' front ends, with the build's own flags.

That takes a small part of a build's time. The workspace must have built its headers.
"""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_ONLY_SYNTAX = {
    "TflibsCompile": ["-fsyntax-only"],
    "TflibsNvcc": ["-Xcicc=-O0"],
}
_GROUPS = " + ".join(f"//tf_targets:tflibs_{x}" for x in ("kernels", "gpu_kernels", "device_code"))


def _actions(bazel):
    """Each compile, with the text of its unit."""
    flags = ["--output=jsonproto", "--include_file_write_contents"]
    inputs = f'outputs(".*[.](cc|o)", deps({_GROUPS}, 1))'
    actions = json.loads(bazel("aquery", *flags, inputs))["actions"]
    texts = {each["targetId"]: each["fileContents"] for each in actions if "fileContents" in each}
    return [(each, texts[each["targetId"]]) for each in actions if each["mnemonic"] in _ONLY_SYNTAX]


def _check(action, text, root, stem):
    words = action["arguments"] + _ONLY_SYNTAX[action["mnemonic"]]
    name = words[words.index("-c") + 1].partition("_units/")[2]
    stem.with_suffix(".cc").write_text(text)
    for option, ending in {"-c": ".cc", "-o": ".o", "-MF": ".d"}.items():
        if option in words:
            words[words.index(option) + 1] = stem.with_suffix(ending)
    # The pass for the device parses the host's code too. CUDA 12.2 cannot stop it before PTX.
    if action["mnemonic"] == "TflibsNvcc":
        words[words.index("-c")] = "--ptx"
    env = {each["key"]: each["value"] for each in action["environmentVariables"]}
    done = subprocess.run(words, cwd=root, env=env, capture_output=True, text=True)
    return name, done.stderr if done.returncode else None


def check_units(bazel, scratch):
    """Yields each unit's name, and its errors or None. `bazel` runs a command in the workspace."""
    root = Path(bazel("info", "execution_root").strip())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = enumerate(_actions(bazel))
        yield from pool.map(lambda job: _check(*job[1], root, scratch / str(job[0])), jobs)
