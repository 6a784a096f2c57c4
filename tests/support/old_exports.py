"""Exports that earlier releases wrote, which are kept as they were."""


def as_exported_now(path):
    """The same bytes, with the key that each unit has gained since."""
    return path.read_bytes().replace(b"}\n", b', "made_by": []}\n')
