"""Finds a model's files, in a folder or on the Hugging Face hub."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from dxgraph.models.extras import is_installed, library
from dxgraph.schema.errors import ModelError

_SETTINGS = ["*.json", "*.txt", "*.model", "*.jinja"]
# In order of preference. The first of each is the file that tells that a model has this format.
_TORCH = [
    ["model.safetensors"],
    ["model.safetensors.index.json", "model-*.safetensors"],
    ["pytorch_model.bin"],
]
_ONNX = [["onnx/model.onnx", "onnx/model.onnx_data"], ["model.onnx", "model.onnx_data"]]


@dataclass(frozen=True)
class ModelFiles:
    folder: Path
    weights: Path


def canonical(name: str) -> str:
    """A name that means the same from any directory."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if name and folder.is_dir() else name


def folder_named(name: str) -> Path | None:
    """None for a name on the hub."""
    if name and Path(name).is_dir():
        return Path(name)
    if name.startswith(("/", ".", "~")):
        raise ModelError(f"There is no model folder {name}", "Check the path")
    return None


def find_model(name: str) -> ModelFiles:
    """Asks the hub only for a model that is not on this machine yet."""
    if folder := folder_named(name):
        files = _in_folder(folder)
    else:
        files = _cached(name)
        if not (files and _is_whole(files)):
            files = _downloaded(name)
    if files is None:
        raise ModelError(
            f"{name} has no weights in safetensors, PyTorch or ONNX format",
            "Name a model that has model.safetensors, pytorch_model.bin or model.onnx",
        )
    return files


def _formats() -> list[list[str]]:
    """Without PyTorch its formats come last, so that their error can name the extra."""
    return _TORCH + _ONNX if _has_torch() else _ONNX + _TORCH


def _has_torch() -> bool:
    return is_installed("torch") and is_installed("transformers")


def _in_folder(folder: Path) -> ModelFiles | None:
    weights = (folder / files[0] for files in _formats())
    return next((ModelFiles(folder, path) for path in weights if path.is_file()), None)


def _cached(name: str) -> ModelFiles | None:
    hub = library("huggingface_hub")
    with suppress(ValueError):  # no valid name, which the download reports
        for files in _formats():
            if isinstance(path := hub.try_to_load_from_cache(name, files[0]), str):
                return ModelFiles(Path(path).parents[files[0].count("/")], Path(path))
    return None


def _downloaded(name: str) -> ModelFiles | None:
    hub = library("huggingface_hub")
    try:
        listed = hub.list_repo_files(name)
        files = next((files for files in _formats() if files[0] in listed), None)
        if files is None:
            return None
        if files in _TORCH and not _has_torch():
            raise ModelError(
                f"{name} has no ONNX weights, and PyTorch or transformers is not installed",
                "Install dxgraph with its `gpu` extra, or name an ONNX model",
            )
        folder = Path(hub.snapshot_download(name, allow_patterns=[*_SETTINGS, *files]))
    except ModelError:
        raise
    except Exception as error:  # the hub passes on the errors of whichever HTTP library it uses
        raise ModelError(
            f"The model {name} is no folder, and the Hugging Face hub does not give it ({first_line(error)})",
            "Check its name and the connection, or download it and give its folder",
        ) from None
    with suppress(OSError):  # a read-only cache
        _receipt(folder).touch()
    return ModelFiles(folder, folder / files[0])


def _is_whole(files: ModelFiles) -> bool:
    """Another program may have cached the weights without the files that say how to pool them."""
    return bool(library("huggingface_hub").constants.HF_HUB_OFFLINE) or _receipt(files.folder).exists()


def _receipt(snapshot: Path) -> Path:
    return Path(library("huggingface_hub").cached_assets_path("dxgraph")) / snapshot.name


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
