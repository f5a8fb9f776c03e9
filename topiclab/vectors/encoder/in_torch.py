"""Any sentence encoder, run by sentence-transformers itself."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from topiclab.errors import InputError
from topiclab.kernels.threads import thread_count
from topiclab.vectors.libraries import is_installed, require


def graphics_card() -> str | None:
    """torch's name for the GPU to use. Importing torch takes seconds, so ask only if there may be one."""
    asked = os.environ.get("TOPICLAB_DEVICE", "").strip().lower()
    if asked not in ("", "cpu", "cuda", "mps"):
        raise InputError("The environment variable TOPICLAB_DEVICE must be cpu, cuda or mps, not '{asked}'.").format(
            asked=asked
        )
    has_driver = shutil.which("nvidia-smi") or shutil.which("rocm-smi")
    if asked == "cpu" or not (asked or (has_driver and is_installed("torch"))):
        return None
    require("torch")
    import torch

    # Apple's GPU gives other digits each time, so it is used only when asked for.
    if (torch.backends.mps if asked == "mps" else torch.cuda).is_available():
        return asked or "cuda"
    if asked:
        raise InputError("TOPICLAB_DEVICE is {asked}, but torch finds no such device. Unset it to use the CPU.").format(
            asked=asked
        )
    return None


class TorchEncoder:
    def __init__(self, folder: Path, device: str) -> None:
        require("torch", "sentence_transformers")
        import transformers
        from sentence_transformers import SentenceTransformer

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.device = device
        try:
            self.model = SentenceTransformer(str(folder), device=device, trust_remote_code=False, local_files_only=True)
        except Exception as error:  # the libraries raise a dozen kinds for files that they cannot use
            cause = str(error).strip().partition("\n")[0]
            raise InputError(
                "sentence-transformers cannot load the encoder in '{folder}' ({cause}). Download or copy it again, "
                "or choose another 'Sentence encoder' (--encoder)."
            ).format(folder=folder, cause=cause) from error
        self.model.eval()

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        if self.device != "cpu":
            return self.model.encode(list(texts), batch_size=128, show_progress_bar=False).astype(np.float32)
        import torch

        # One by one, since rounding in torch depends on the shape of a batch and on the threads that share a product.
        def encode(text: str) -> np.ndarray:
            return self.model.encode([text], show_progress_bar=False)[0]

        threads = torch.get_num_threads()
        try:
            torch.set_num_threads(1)
            first = encode(texts[0])  # alone, as the first call sets the tokenizer up
            with ThreadPoolExecutor(thread_count(), initializer=torch.set_num_threads, initargs=(1,)) as pool:
                return np.array([first, *pool.map(encode, texts[1:])], np.float32)
        finally:
            torch.set_num_threads(threads)
