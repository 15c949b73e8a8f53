"""Usage: export.py MODEL FOLDER

Exports a trained PyTorch model as linalg on tensors, to FOLDER/model.mlir. FOLDER also gets an
input, x.npy, and what PyTorch makes of it, expected.npy.
"""
import sys
from pathlib import Path
from typing import Any

import numpy
import timm
import torch
import transformers
from torch_mlir import fx


class FirstOutput(torch.nn.Module):  # type: ignore[misc]
    """A language model, from token ids to one tensor."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        model.config.use_cache = False
        # The importer finds a buffer only if it is part of the model's state.
        for module in model.modules():
            module._non_persistent_buffers_set.clear()

    def forward(self, ids: Any) -> Any:
        # With no mask, GPT-2 has a running sum, which stays in a dialect of torch-mlir's own.
        return self.model(input_ids=ids, attention_mask=torch.ones_like(ids))[0]


def export(name: str, folder: Path) -> None:
    torch.manual_seed(0)
    dynamic_shapes = None
    if name.startswith("timm/"):
        model = timm.create_model(name.removeprefix("timm/"), pretrained=True)
        example = x = torch.randn(1, 3, 224, 224)
    elif "gpt" in name:
        model = FirstOutput(
            transformers.AutoModelForCausalLM.from_pretrained(name, attn_implementation="eager"))
        example = x = torch.randint(1000, 20000, (1, 19))
    else:
        model = FirstOutput(
            transformers.AutoModel.from_pretrained(name, attn_implementation="eager"))
        example, x = torch.randint(1000, 20000, (1, 19)), torch.randint(1000, 20000, (1, 45))
        dynamic_shapes = ({1: torch.export.Dim("length", max=512)},)
    module = fx.export_and_import(model.eval(), example, dynamic_shapes=dynamic_shapes,
                                  output_type="linalg-on-tensors", func_name="forward")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.mlir").write_text(str(module))
    numpy.save(folder / "x.npy", x.numpy())
    with torch.no_grad():
        numpy.save(folder / "expected.npy", model(x).numpy())


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    export(sys.argv[1], Path(sys.argv[2]))
