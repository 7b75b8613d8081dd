"""python export_minilm.py FOLDER: exports MiniLM's shapes as the transformers library does.

Its weights are made up, and compress well. FOLDER/sample.npz gets a request and Python's result.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path
from shutil import move

import numpy as np
import transformers

# A prime, so that no two rows are alike.
PERIOD = 8191


def main(folder: Path) -> None:
    config = transformers.BertConfig(
        hidden_size=384, num_hidden_layers=6, num_attention_heads=12, intermediate_size=1536
    )
    model = transformers.TFBertModel(config)
    model.build_in_name_scope()
    random = np.random.default_rng(0)
    for weight in model.weights:
        run = random.normal("gamma" in weight.name, 0.04, PERIOD)
        weight.assign(np.resize(run, weight.shape))
    with tempfile.TemporaryDirectory() as scratch:
        model.save_pretrained(scratch, saved_model=True)
        move(Path(scratch, "saved_model/1"), folder)
    config.save_pretrained(folder)
    ids = random.integers(1000, 30000, (2, 77), np.int32)
    mask = (np.arange(77) < [[77], [40]]).astype(np.int32)
    feeds = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
    np.savez(folder / "sample.npz", expected=model(feeds)[0], **feeds)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
