"""The same networks in PyTorch, with other weights: `peer.py SECONDS NAME...`.

Like timing.c, each run takes its input from the host's ordinary memory and brings its output back.
It prints JSON: for each name and batch, the median seconds of a run, eagerly and as a CUDA graph.
Each is that of the quicker layout. A name that ends in _half has all its weights in half.
"""

from __future__ import annotations

import json
import statistics
import sys
import time
from collections.abc import Callable

import torch
import torchvision
from torch import nn

BATCHES = (1, 64)
TOKENS, WIDTH, VOCABULARY = 128, 512, 30522


def resnet50() -> nn.Module:
    """Keras strides in a block's first convolution, which is less work than in its second."""
    network = torchvision.models.resnet50()
    for stage in (network.layer2, network.layer3, network.layer4):
        stage[0].conv1.stride, stage[0].conv2.stride = (2, 2), (1, 1)
    return network


class Bert(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(VOCABULARY, WIDTH)
        self.positions = nn.Parameter(torch.randn(TOKENS, WIDTH))
        self.norm = nn.LayerNorm(WIDTH)
        layer = nn.TransformerEncoderLayer(WIDTH, 8, 4 * WIDTH, activation="gelu", batch_first=True)
        self.layers = nn.TransformerEncoder(layer, 4)
        self.pooler = nn.Linear(WIDTH, WIDTH)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.pooler(self.layers(self.norm(self.words(x) + self.positions))[:, 0]).tanh()


NETWORKS = {
    "resnet50": resnet50,
    "mobilenet": torchvision.models.mobilenet_v2,
    "bert": Bert,
    "efficientnet": torchvision.models.efficientnet_b0,
    "densenet": torchvision.models.densenet121,
}


def median_time(run: Callable[[], object], seconds: float) -> float:
    times = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end:
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def times_of(network: nn.Module, x: torch.Tensor, seconds: float) -> tuple[float, float]:
    precision = next(network.parameters()).dtype

    def compute(given: torch.Tensor) -> torch.Tensor:
        return network(given.to(precision) if given.is_floating_point() else given).float()

    there = x.cuda()
    for _ in range(3):
        # TensorFlow too gives its output in page-locked memory.
        y = compute(there).cpu().pin_memory()
    eager = median_time(lambda: y.copy_(compute(x.cuda())), seconds)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = compute(there)
    return eager, median_time(lambda: (there.copy_(x), graph.replay(), y.copy_(result)), seconds)


def measure(name: str, batch: int, seconds: float) -> list[float]:
    with torch.device("cuda"):
        network = NETWORKS[name.removesuffix("_half")]().eval()
    network.to(torch.half if name.endswith("_half") else torch.float)
    if isinstance(network, Bert):
        return list(times_of(network, torch.randint(VOCABULARY, (batch, TOKENS)), seconds))
    x = torch.rand(batch, 3, 224, 224)
    layouts = [
        times_of(network.to(memory_format=each), x.contiguous(memory_format=each), seconds)
        for each in (torch.contiguous_format, torch.channels_last)
    ]
    return list(map(min, *layouts))


def main() -> None:
    # TensorFlow too tries each of cuDNN's algorithms.
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = False
    seconds, names = float(sys.argv[1]), sys.argv[2:]
    with torch.inference_mode():
        print(json.dumps({name: [measure(name, n, seconds) for n in BATCHES] for name in names}))


if __name__ == "__main__":
    main()
