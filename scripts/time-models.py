#!/usr/bin/env python3
"""Times three models in vyre, beside PyTorch's eager mode and IREE's Vulkan back end.

`export` writes them as linalg, with their weights as arguments, and compiles them for IREE. It
needs torch, torchvision, transformers, torch-mlir and iree-base-compiler, but no GPU.

`time` gives each engine the same random weights and input, on the device, and times the whole
call by the host's clock, in f32 with TF32 off. An error is the largest difference from PyTorch's
output over the largest value of that. It needs the first three packages and iree-base-runtime.
"""
import argparse
import ctypes
import json
import math
import mmap
import multiprocessing
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import numpy

MODELS = {"minilm": "sentence-transformers/all-MiniLM-L6-v2",
          "distilgpt2": "distilbert/distilgpt2",
          "resnet18": None}
IREE_FLAGS = ["--iree-hal-target-device=vulkan", "--iree-vulkan-target=ampere",
              "--iree-input-demote-i64-to-i32=false"]
# The first of these that compiles is kept.
IREE_SETTINGS: list[list[str]] = [
    ["--iree-opt-level=O3"],
    ["--iree-opt-level=O3", "--iree-dispatch-creation-enable-aggressive-fusion=false"],
    []]
TOLERANCE = 1e-3


# The models

def create_model(config: dict[str, Any] | None) -> Any:
    """Gives an untrained model from one tensor to another. With no `config`, it is ResNet-18."""
    import torch
    if config is None:
        return import_module("torchvision").models.resnet18().eval()
    import transformers

    class LanguageModel(torch.nn.Module):  # type: ignore[misc]
        def __init__(self, inner: Any) -> None:
            super().__init__()
            self.inner = inner
            # The importer finds a buffer only if it is part of the model's state.
            for module in inner.modules():
                module._non_persistent_buffers_set.clear()

        def forward(self, ids: Any) -> Any:
            # With no mask, GPT-2 has a running sum, which stays in a dialect of torch-mlir's own.
            return self.inner(input_ids=ids, attention_mask=torch.ones_like(ids))[0]

    config = {**config, "use_cache": False, "attn_implementation": "eager"}
    if config["model_type"] == "gpt2":
        inner = transformers.GPT2LMHeadModel(transformers.GPT2Config(**config))
    else:
        inner = transformers.BertModel(transformers.BertConfig(**config), add_pooling_layer=False)
    return LanguageModel(inner).eval()


def get_weights(model: Any) -> dict[str, Any]:
    return {name: tensor.detach()
            for name, tensor in [*model.named_parameters(), *model.named_buffers()]
            if tensor.is_floating_point()}


# Exporting

def export_row(model: Any, config: dict[str, Any] | None, x: Any, path: Path) -> None:
    import torch
    from torch_mlir import fx
    weights = get_weights(model)

    class Function(torch.nn.Module):  # type: ignore[misc]
        def forward(self, x: Any, *values: Any) -> Any:
            return torch.func.functional_call(model, dict(zip(weights, values)), (x,))

    text = str(fx.export_and_import(Function(), x, *weights.values(),
                                    output_type="linalg-on-tensors", func_name="forward"))
    result = re.findall(r"return .* : tensor<([\dx]+)xf32>", text)[-1]
    path.with_suffix(".mlir").write_text(text)
    path.with_suffix(".json").write_text(json.dumps({
        "config": config, "input": x.shape, "output": list(map(int, result.split("x"))),
        "weights": {name: tensor.shape for name, tensor in weights.items()}}))


def compile_for_iree(path: Path) -> None:
    for settings in IREE_SETTINGS:
        done = subprocess.run(["iree-compile", path.with_suffix(".mlir"), *IREE_FLAGS, *settings,
                               "-o", path.with_suffix(".vmfb")], capture_output=True, text=True)
        print(f"{path.name}: IREE with {settings}:",
              f"failed: {done.stderr[:300]}" if done.returncode else "compiled", flush=True)
        if done.returncode == 0:
            return


def export(options: argparse.Namespace) -> int:
    import torch
    import transformers
    options.folder.mkdir(parents=True, exist_ok=True)
    tokens, side, batches = (16, 64, (1, 2)) if options.small else (128, 224, (1, 32))
    for name, source in MODELS.items():
        config = transformers.PretrainedConfig.get_config_dict(source)[0] if source else None
        if config and options.small:
            config.update(vocab_size=1001, bos_token_id=0, eos_token_id=0, n_layer=1,
                          num_hidden_layers=1)
        model = create_model(config)
        for batch in batches:
            path = options.folder / f"{name}-{batch}"
            if re.search(options.only, path.name):
                x = (torch.zeros(batch, tokens, dtype=torch.int64) if config
                     else torch.zeros(batch, 3, side, side))
                export_row(model, config, x, path)
                compile_for_iree(path)
    return 0


# The engines

@cache
def make_weight(name: str, shape: tuple[int, ...]) -> Any:
    """The values keep a signal's size from layer to layer, so that every layer shows."""
    values = numpy.random.default_rng(list(name.encode())).random(shape, dtype=numpy.float32)
    if len(shape) == 1 and name.endswith(("weight", "running_var")):
        return values + 0.5
    values -= 0.5
    values *= math.sqrt(12 / math.prod(shape[1:])) if len(shape) > 1 else 0.2
    return values


class Row:
    """A model at one batch size, with its arguments."""

    def __init__(self, path: Path) -> None:
        description = json.loads(path.read_text())
        self.path, self.name, self.config = path, path.stem, description["config"]
        random, shape = numpy.random.default_rng(0), description["input"]
        self.input = (random.integers(self.config["vocab_size"], size=shape) if self.config
                      else random.standard_normal(shape, dtype=numpy.float32))
        self.weights = {name: make_weight(name, tuple(shape))
                        for name, shape in description["weights"].items()}
        self.arguments = [self.input, *self.weights.values()]
        # PyTorch's process writes this, and the others read it.
        self.expected = numpy.frombuffer(mmap.mmap(-1, 4 * math.prod(description["output"])),
                                         numpy.float32)

    def find_error(self, output: Any) -> float:
        step = 1 << 18
        pieces = [(abs(output[at:at + step] - self.expected[at:at + step]).max(),
                   abs(self.expected[at:at + step]).max()) for at in range(0, output.size, step)]
        difference, largest = numpy.max(pieces, axis=0)
        return float(difference / largest)


class Engine:
    def run(self) -> None:
        """Calls the model, and waits for its end."""
        raise NotImplementedError

    def fetch(self) -> Any:
        """Gives the latest output, flat."""
        raise NotImplementedError

    def profile(self) -> list[str]:
        return []


class PyTorch(Engine):
    def __init__(self, row: Row, options: argparse.Namespace) -> None:
        import torch
        torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
        torch.backends.cudnn.benchmark = True
        torch.set_grad_enabled(False)
        self.torch = torch
        with torch.device(options.torch_device):
            self.model = create_model(row.config)
        for name, tensor in get_weights(self.model).items():
            tensor.copy_(torch.from_numpy(row.weights[name]))
        self.input = torch.from_numpy(row.input).to(options.torch_device)

    def run(self) -> None:
        with self.torch.inference_mode():
            self.output = self.model(self.input)
        if self.output.is_cuda:
            self.torch.cuda.synchronize()

    def fetch(self) -> Any:
        return self.output.cpu().numpy().ravel()


class IREE(Engine):
    def __init__(self, row: Row, options: argparse.Namespace) -> None:
        iree = import_module("iree.runtime")
        device = iree.get_driver("vulkan").create_default_device()
        config = iree.Config(device=device)
        module = iree.VmModule.copy_buffer(config.vm_instance,
                                           row.path.with_suffix(".vmfb").read_bytes())
        self.context = iree.VmContext(config.vm_instance, [*config.default_vm_modules, module])
        self.function = module.lookup_function("forward")
        self.iree, self.device = iree, device
        self.arguments = iree.VmVariantList(len(row.arguments))
        for values in row.arguments:
            self.arguments.push_ref(iree.asdevicearray(device, values)._buffer_view)

    def run(self) -> None:
        self.results = self.iree.VmVariantList(1)
        self.context.invoke(self.function, self.arguments, self.results)

    def fetch(self) -> Any:
        # DeviceArray.to_host fails unless NumPy happens to align an array to a page.
        iree, device = self.iree, self.device
        view = self.results.get_as_object(0, iree.HalBufferView)
        staging = device.allocator.allocate_buffer(
            int(iree.MemoryType.HOST_LOCAL | iree.MemoryType.DEVICE_VISIBLE),
            int(iree.BufferUsage.TRANSFER_TARGET | iree.BufferUsage.MAPPING_SCOPED),
            view.byte_length)
        done = device.create_semaphore(0)
        device.queue_copy(view.get_buffer(), staging, [(done, 0)], [(done, 1)])
        done.wait(1)
        return staging.map().asarray([view.byte_length // 4], numpy.dtype("float32")).copy()


class RunOptions(ctypes.Structure):
    _fields_ = [("structSize", ctypes.c_size_t), ("timeoutSeconds", ctypes.c_double),
                ("profile", ctypes.c_bool), ("timed", ctypes.c_bool),
                ("print", ctypes.c_void_p), ("printContext", ctypes.c_void_p),
                ("logBytes", ctypes.c_uint64), ("reportLost", ctypes.c_void_p)]


class DispatchTime(ctypes.Structure):
    _fields_ = [("kernel", ctypes.c_char_p), ("count", ctypes.c_uint64),
                ("seconds", ctypes.c_double)]


class RunStatistics(ctypes.Structure):
    _fields_ = [("deviceSeconds", ctypes.c_double), ("submissions", ctypes.c_uint64),
                ("dispatches", ctypes.c_uint64), ("barriers", ctypes.c_uint64),
                ("profileCount", ctypes.c_size_t),
                ("profile", ctypes.POINTER(ctypes.POINTER(DispatchTime)))]


class Vyre(Engine):
    def __init__(self, row: Row, options: argparse.Namespace) -> None:
        done = subprocess.run([options.tools / "vyre-translate", row.path.with_suffix(".mlir"),
                               "--vyre-to-bundle", "--target", options.target, "-o", "-"],
                              capture_output=True)
        if done.returncode:
            raise RuntimeError(f"vyre-translate exited with {done.returncode}:"
                               f" {done.stderr.decode(errors='replace')}")
        self.library = ctypes.CDLL(options.runtime)
        self.library.vyreGetErrorMessage.restype = ctypes.c_char_p
        self.library.vyreCallGetStatistics.restype = ctypes.POINTER(RunStatistics)
        device = self.create("vyreDeviceOpen", None, None)
        bundle = self.create("vyreBundleLoad", done.stdout, ctypes.c_size_t(len(done.stdout)))
        self.call = self.create("vyreCallCreate", device, bundle, b"forward")
        for position, values in enumerate(row.arguments):
            buffer = self.create("vyreBufferCreate", device, ctypes.c_uint64(values.nbytes),
                                 values.ctypes)
            self.invoke("vyreCallSetBuffer", self.call, f"arg{position}".encode(), buffer)
        # The peers' allocators reuse their outputs' memory too.
        self.size = ctypes.c_uint64(row.expected.nbytes)
        self.output = self.create("vyreBufferCreate", device, self.size, None)
        self.invoke("vyreCallSetResultBuffer", self.call, b"result0", self.output)

    def invoke(self, function: str, *arguments: Any) -> None:
        if getattr(self.library, function)(*arguments):
            raise RuntimeError(self.library.vyreGetErrorMessage().decode())

    def create(self, function: str, *arguments: Any) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.invoke(function, *arguments, ctypes.byref(handle))
        return handle

    def run(self) -> None:
        self.invoke("vyreCallRun", self.call, None)

    def fetch(self) -> Any:
        output = numpy.empty(self.size.value // 4, numpy.float32)
        self.invoke("vyreBufferRead", self.output, ctypes.c_uint64(0), output.ctypes, self.size)
        return output

    def profile(self) -> list[str]:
        options = RunOptions(structSize=ctypes.sizeof(RunOptions), profile=True)
        self.invoke("vyreCallRun", self.call, ctypes.byref(options))
        run = self.library.vyreCallGetStatistics(self.call).contents
        kernels: dict[str, tuple[float, int]] = {}
        for dispatch in (pointer.contents for pointer in run.profile[:run.profileCount]):
            seconds, count = kernels.get(dispatch.kernel.decode(), (0, 0))
            kernels[dispatch.kernel.decode()] = seconds + dispatch.seconds, count + dispatch.count
        slowest = sorted(kernels.items(), key=lambda item: item[1], reverse=True)[:8]
        return [f"{1e3 * run.deviceSeconds:9.3f} ms in {run.dispatches} dispatches"
                f" of {len(kernels)} kernels",
                *(f"{1e3 * seconds:9.3f} ms in {count:3} of {name}"
                  for name, (seconds, count) in slowest)]


# Timing

class Outcome(NamedTuple):
    seconds: float = math.nan
    error: float | None = None
    notes: list[str] = []


def measure(work: Callable[[], None]) -> float:
    """The first 0.3 s bring the device's clocks up."""
    start = time.perf_counter()
    while time.perf_counter() < start + 0.3:
        work()
    times: list[float] = []
    while sum(times) < (1 if len(times) < 3 else 0.2):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def describe(failure: Exception) -> Outcome:
    return Outcome(notes=[f"{type(failure).__name__}: {str(failure)[:400]}"])


Factory = Callable[[Row, argparse.Namespace], Engine]


def serve(factory: Factory, rows: list[Row], options: argparse.Namespace, pipe: Connection) -> None:
    """Prepares every row, and then times each when it is asked to."""
    engines: dict[str, Engine | Outcome] = {}
    for row in rows:
        try:
            engines[row.name] = prepared = factory(row, options)
            prepared.run()
        except Exception as failure:
            engines[row.name] = describe(failure)
    pipe.send(Outcome())
    for row in rows:
        should_compare, engine = pipe.recv(), engines[row.name]
        if isinstance(engine, Outcome):
            pipe.send(engine)
            continue
        try:
            seconds = measure(engine.run)
            notes = engine.profile() if options.profile else []
            if factory is PyTorch:
                row.expected[:] = engine.fetch()
            pipe.send(Outcome(seconds, row.find_error(engine.fetch()) if should_compare else None,
                              notes))
        except Exception as failure:
            pipe.send(describe(failure))
    # To close the device now would disturb the next engine's timing.
    pipe.recv()


class Worker:
    """An engine in a process of its own, which may crash or hang."""

    def __init__(self, factory: Factory, rows: list[Row], options: argparse.Namespace) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(factory, rows, options, theirs),
                                       daemon=True)
        self.process.start()
        theirs.close()
        self.failure: Outcome | None = None

    def receive(self, seconds: float | None) -> Outcome:
        try:
            if self.pipe.poll(seconds):
                outcome: Outcome = self.pipe.recv()
                return outcome
            self.process.kill()
            self.failure = Outcome(notes=["ran out of time"])
        except (EOFError, OSError):
            self.process.join()
            self.failure = Outcome(notes=[f"exited with {self.process.exitcode}"])
        return self.failure

    def time_next(self, should_compare: bool, seconds: float | None = None) -> Outcome:
        if self.failure:
            return self.failure
        if self.process.is_alive():
            self.pipe.send(should_compare)
        return self.receive(seconds)


def print_row(name: str, outcomes: dict[str, Outcome]) -> None:
    cells = []
    for engine, (seconds, error, _) in outcomes.items():
        cell = f"{engine} {1e3 * seconds:8.3f} ms"
        if engine != "vyre":
            cell += f", {seconds / outcomes['vyre'].seconds:5.2f} x"
        if error is not None:
            cell += f", error {error:.1e}" + " WRONG" * (not error <= TOLERANCE)
        cells.append(f"{engine} failed" if math.isnan(seconds) else cell)
    print(f"{name:14}", " | ".join(cells), *(f"\n    {engine}: {note}" for engine, outcome
                                             in outcomes.items() for note in outcome.notes),
          flush=True)


def time_rows(options: argparse.Namespace) -> int:
    start = time.monotonic()
    rows = [Row(path) for path in sorted(options.folder.glob("*.json"))
            if re.search(options.only, path.stem)]
    if not rows:
        sys.exit(f"{options.folder} has no such rows")
    torch = Worker(PyTorch, rows, options) if options.peers else None
    ours = {row: Worker(Vyre, [row], options) for row in rows}
    iree = {row: Worker(IREE, [row], options) for row in rows if options.peers}
    for worker in [*ours.values(), *([torch] if torch else [])]:
        worker.receive(None)
    for worker in iree.values():
        worker.receive(max(start + options.patience - time.monotonic(), 0))
    print(f"Prepared in {time.monotonic() - start:.1f} s. A ratio is the peer's time over vyre's.",
          flush=True)
    status = 0
    for row in rows:
        peers = {"PyTorch": torch.time_next(False)} if torch else {}
        should_compare = bool(peers) and not math.isnan(peers["PyTorch"].seconds)
        outcome = ours[row].time_next(should_compare)
        if row in iree:
            peers["IREE"] = iree[row].time_next(should_compare, options.patience / 2)
        print_row(row.name, {"vyre": outcome, **peers})
        status |= math.isnan(outcome.seconds) or not (outcome.error or 0) <= TOLERANCE
    return status


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    modes = parser.add_subparsers(required=True)
    exporting, timing = modes.add_parser("export"), modes.add_parser("time")
    for mode, action in (exporting, export), (timing, time_rows):
        mode.set_defaults(action=action)
        mode.add_argument("folder", type=Path)
        mode.add_argument("--only", default="", metavar="REGEX",
                          help="the rows to take, whose names are like minilm-32")
    exporting.add_argument("--small", action="store_true", help="use sizes that suit a CPU")
    timing.add_argument("--tools", type=Path, default=Path("build/bin"), metavar="FOLDER",
                        help="where vyre-translate is")
    timing.add_argument("--runtime", default="build/lib/libvyre-runtime.so", metavar="LIBRARY")
    timing.add_argument("--target", default="desktop", metavar="SPEC")
    timing.add_argument("--torch-device", default="cuda", metavar="NAME")
    timing.add_argument("--patience", type=float, default=120, metavar="SECONDS",
                        help="IREE has this long to prepare, and half of it to time a row")
    timing.add_argument("--profile", action="store_true", help="print vyre's slowest kernels")
    timing.add_argument("--no-peers", dest="peers", action="store_false", help="time only vyre")
    options = parser.parse_args()
    return int(options.action(options))


if __name__ == "__main__":
    sys.exit(main())
