"""A pinned package of conda-forge. It loads nothing, so that the generator can read the pins."""

def conda_pin(subdir, file, sha256):
    return struct(file = file, locator = [subdir], registry = "conda", sha256 = sha256)
