"""Getting a pretrained model's files, and loading it quietly."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from album_caption.errors import AlbumCaptionError, first_line
from album_caption.models.specs import Checkpoint
from album_caption.progress import Progress


def fetch(checkpoint: Checkpoint, progress: Progress) -> Path:
    """The checkpoint's folder in the Hugging Face cache. Only a missing file touches the network."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, snapshot_download, try_to_load_from_cache

    name, revision = checkpoint.name, checkpoint.revision
    found = [try_to_load_from_cache(name, file, revision=revision) for file in checkpoint.files]
    if all(isinstance(path, str) for path in found):
        return Path(str(found[0])).parent
    with loading(name, progress, downloads=True):
        # One request without retries, so that being offline is told at once and no download is announced.
        get_hf_file_metadata(hf_hub_url(name, checkpoint.files[0], revision=revision))
        progress.note(f"Downloading {name} ({checkpoint.gigabytes} GB), once")
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=list(checkpoint.files)))
        # Offline, the hub library hands back whatever part of a snapshot it has.
        if not all((folder / file).exists() for file in checkpoint.files):
            raise OSError("huggingface.co cannot be reached")
    return folder


@contextmanager
def loading(name: str, progress: Progress, *, downloads: bool = False) -> Iterator[None]:
    """Silence the model libraries, and turn any failure to get a model into one line."""
    from huggingface_hub.utils import logging as hub_logging
    from huggingface_hub.utils.tqdm import enable_progress_bars
    from transformers.utils import logging

    hub_logging.set_verbosity_error()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    if downloads and progress.draws_bars:
        enable_progress_bars()
    with explained(name, "download" if downloads else "load"):
        yield


@contextmanager
def explained(name: str, verb: str) -> Iterator[None]:
    """Turn any failure to download or load a model into one line."""
    try:
        yield
    except AlbumCaptionError:
        raise
    except Exception as error:  # The hub, its HTTP client and safetensors share no error class.
        raise AlbumCaptionError(f"cannot {verb} the model {name}: {first_line(error)}") from error


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would scan the million lasting objects of torch and transformers."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
