"""The models, and the requests that each gets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.programs import Case, measured
from benchmarks.runner import LITERT, ONNX, OPENVINO, Feeds
from benchmarks.runtimes import convert, peers_python
from tests.real.support import export_models, python_with

MADE_UP = ("resnet50", "mobilenet", "bert")
ONNX_INT8 = f"{ONNX}, int8"
_EXPORTERS = ("tensorflow-cpu==2.19.0", "tf-keras==2.19.0", "transformers==4.49.0")
_DOWNLOAD = """
import shutil, sys, huggingface_hub
file = huggingface_hub.hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
shutil.copy(file, sys.argv[1])
"""
_QUANTISE = """
import sys, onnxruntime.quantization
onnxruntime.quantization.quantize_dynamic(*sys.argv[1:])
"""
# "The quickest way to learn a new language is", as GPT-2's tokens.
_PROMPT = [464, 46264, 835, 284, 2193, 257, 649, 3303, 318]


@dataclass(frozen=True)
class Work:
    model: Path
    # A single one is repeated.
    requests: Sequence[Feeds]
    # The file of the same model, by peer.
    peers: Mapping[str, Path] = field(default_factory=dict)


def text(length: int, random: np.random.Generator, batch: int = 1) -> Feeds:
    ids = random.integers(1000, 30000, (batch, length), np.int32)
    return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}


def text_traffic(batch: int = 1) -> list[Feeds]:
    random = np.random.default_rng(0)
    lengths = np.clip(random.lognormal(np.log(36), 0.8, 600), 4, 384).astype(int)
    return [text(each, random, batch) for each in lengths]


def first_example(model: Path) -> Feeds:
    """For a model of export_models.py."""
    case = Case.of(model).with_batch(1)
    return {"x": np.array(case.values, np.float32).reshape(case.shape)}


def _made_up(model: Path) -> Work:
    if not model.exists():
        export_models(model.parent, model.name)
    convert(model, [1])
    files = {ONNX: ".onnx", OPENVINO: ".onnx", LITERT: ".1.tflite"}
    feeds = first_example(model)
    return Work(model, [feeds], {peer: model.with_suffix(end) for peer, end in files.items()})


def exporters_python() -> Path:
    return python_with("transformers-4.49", _EXPORTERS)


def prepare(folder: Path) -> dict[str, Work]:
    """Downloads and exports what is not yet in the folder."""
    onnx, int8 = folder / "minilm.onnx", folder / "minilm.int8.onnx"
    if not int8.exists():
        exporter = exporters_python()
        measured([exporter, Path(__file__).with_name("export.py"), folder])
        measured([exporter, "-c", _DOWNLOAD, onnx])
        measured([peers_python(), "-c", _QUANTISE, onnx, int8])
    random = np.random.default_rng(0)
    peers = {ONNX: onnx, OPENVINO: onnx, ONNX_INT8: int8}
    prompt = np.array([_PROMPT], np.int32)
    files = np.array([path.read_bytes() for path in sorted(folder.glob("jpegs.*.jpg"))])
    return {
        **{name: _made_up(folder / name) for name in MADE_UP},
        "minilm": Work(folder / "minilm", [text(128, random)], peers),
        "text traffic": Work(folder / "minilm", text_traffic(), peers),
        "distilgpt2": Work(
            folder / "distilgpt2", [{"input_ids": prompt, "attention_mask": np.ones_like(prompt)}]
        ),
        "jpegs": Work(folder / "jpegs", [{"files": files}]),
        "whisper": Work(
            folder / "whisper", [{"features": random.uniform(-1, 1, (1, 80, 3000)).astype("f")}]
        ),
    }
