"""Tells one model folder from another, and an adapter from a whole model, without loading either."""

import functools
import json
from pathlib import Path

import xxhash

from dxgraph.models.hub import canonical, folder_named
from dxgraph.schema.errors import ModelError

ADAPTER_CONFIG = "adapter_config.json"
_SUFFIXES = {".safetensors", ".bin", ".json", ".jinja", ".model"}

# Each file's path, and numbers that change when it is written.
Stamps = tuple[tuple[Path, int, int, int], ...]


def model_key(name: str) -> str:
    """What replies are cached under. It changes with a folder's content, and not with its place."""
    name = canonical(name)
    return f"{Path(name).name}@{_digest(stamps(name))}" if folder_named(name) else name


def base_of(name: str) -> str | None:
    """The model that an adapter was trained on. None if `name` is no adapter."""
    folder = folder_named(name)
    if not (folder and (folder / ADAPTER_CONFIG).exists()):
        return None
    try:
        return canonical(json.loads((folder / ADAPTER_CONFIG).read_bytes())["base_model_name_or_path"])
    except (OSError, ValueError, KeyError, TypeError):
        raise ModelError(
            f"{folder / ADAPTER_CONFIG} names no base model", "Train the adapter again"
        ) from None


def stamps(name: str) -> Stamps:
    """Of a folder's files, and of its base's. A model on the hub has none."""
    folders = filter(None, (folder_named(name), folder_named(base_of(name) or "")))
    try:
        paths = [path for folder in folders for path in sorted(folder.iterdir()) if path.suffix in _SUFFIXES]
        return tuple((path, (stat := path.stat()).st_ino, stat.st_size, stat.st_ctime_ns) for path in paths)
    except OSError as error:
        raise _unreadable(error) from None


@functools.lru_cache(maxsize=8)
def _digest(files: Stamps) -> str:
    digest = xxhash.xxh3_64()
    try:
        for path, _, size, _ in files:
            digest.update(f"{path.name} {size}\n".encode())
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
    except OSError as error:
        raise _unreadable(error) from None
    return digest.hexdigest()[:12]


def _unreadable(error: OSError) -> ModelError:
    return ModelError(f"{error.filename} cannot be read ({error.strerror})", "Check the model's folder")
