"""The lit suite. lit.site.cfg.py, in the build folder, says where things are.

A test that mentions %run or %python is run once for each device, as a suite of
its own. `--param devices=NAME,...` picks some. These run only when they
are named: `gpu` and `gpu-portable`, which take the default device, and
`lavapipe-16`, `interpreter-4` and `interpreter-128`, which are `portable` with
such subgroups.

Drivers are slow to compile the whole library, so the tests that require
`whole-library` run on the interpreter and on one driver, or else on the named
devices.
"""
import importlib
import os
import shutil
import sys
from pathlib import Path

config, lit_config = globals()["config"], globals()["lit_config"]
root = Path(__file__).parent


def find_devices():
    """Maps each name to its environment and its features."""
    def device(manifest, *features, flags="", selection="", **environment):
        if manifest:
            environment["VK_DRIVER_FILES"] = manifest
        environment.update(VYRE_TEST_FLAGS=flags, VYRE_TEST_SELECTION=selection,
                           VYRE_TEST_FEATURES=" ".join(features))
        return environment, set(features)

    portable = "--target portable"
    devices = {}
    if config.swiftshader:
        devices["swiftshader"] = device(config.swiftshader, "long-loops")
    if config.system_lavapipe:
        devices["system-lavapipe"] = device(config.system_lavapipe, "native")
    if config.mesa_lavapipe:
        devices["lavapipe"] = device(config.mesa_lavapipe, "long-loops", "native")
    if not devices:
        lit_config.fatal("no Vulkan driver for the CPU was found; run scripts/setup")

    def interpreter(size, *features, flags=""):
        return device(None, "interpreter", "long-loops", *features, flags=flags,
                      selection=f"--device interpreter --subgroup-size {size}")

    devices["interpreter"] = interpreter(32, "native")
    if "devices" not in lit_config.params:
        for name in next(iter(devices)), "interpreter":
            devices[name][1].add("whole-library")
        return devices
    if config.mesa_lavapipe:
        devices["lavapipe-16"] = device(config.mesa_lavapipe, "long-loops", flags=portable,
                                        LP_NATIVE_VECTOR_WIDTH="512")
    for size in 4, 128:
        devices[f"interpreter-{size}"] = interpreter(size, flags=portable)
    devices["gpu"] = device(None, "gpu", "long-loops", "native")
    devices["gpu-portable"] = device(None, "gpu", "long-loops", flags=portable)
    for _, features in devices.values():
        features.add("whole-library")
    names = lit_config.params["devices"].split(",")
    for name in names:
        if name not in devices:
            lit_config.fatal(f"there is no device '{name}' here; there are {', '.join(devices)}")
    return {name: devices[name] for name in names}


config.name = "vyre"
config.test_source_root = str(root)
config.suffixes = [".mlir", ".test", ".py"]
config.excludes = ["Inputs", "Python", "support", "lit.cfg.py"]
# Programs that are built elsewhere can neither link nor load such libraries.
if config.is_sanitized:
    config.available_features.add("sanitizers")
devices = find_devices()
sys.dont_write_bytecode = True
sys.path.append(str(root / "support"))
config.test_format = importlib.import_module("on_each_device").OnEachDevice(devices)

path = [config.tools, str(root / "support"), config.llvm_tools, os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(path)
config.environment["PYTHONPATH"] = str(root / "support")
lavapipe = config.mesa_lavapipe or config.system_lavapipe
if lavapipe and os.path.isdir(os.path.join(config.oracles, "wgpu")):
    config.available_features.add("wgpu")
    config.environment["PYTHONPATH"] += os.pathsep + config.oracles
    config.environment["VYRE_TEST_ORACLE_DRIVER"] = lavapipe
config.environment["MLIR_INCLUDE_DIR"] = config.mlir_includes.split(";")[0]
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
# Lavapipe takes longer to optimise a test's kernels than to run them.
if "devices" not in lit_config.params:
    config.environment["GALLIVM_PERF"] = "nopt"
# A current spirv-val refuses some of what Debian's accepts.
config.environment["SPIRV_VAL"] = shutil.which("spirv-val", path=config.mesa_tools) or "spirv-val"
if config.environment["SPIRV_VAL"] != "spirv-val":
    config.available_features.add("current-spirv-val")
for name in ("VK_DRIVER_FILES", "VK_LAYER_PATH", "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS",
             "GALLIVM_PERF", "VYRE_TEST_MUTATIONS", "VYRE_TEST_PROGRAMS", "VYRE_TEST_SAMPLES"):
    if name in os.environ and (name != "VK_DRIVER_FILES" or "devices" in lit_config.params):
        config.environment[name] = os.environ[name]

config.substitutions += [
    ("%run", "run-validated.sh"),
    # For tests that run one op many times: SwiftShader keeps no compiled kernels.
    ("%caching-driver", config.mesa_lavapipe or config.swiftshader or config.system_lavapipe),
    ("%python", sys.executable),
    ("%spirv-val", config.environment["SPIRV_VAL"] + " --target-env vulkan1.1"),
    ("%plugin", os.path.join(config.build, "lib", "VyrePlugin.so")),
    ("%build", config.build),
    ("%examples", str(root.parent / "examples")),
    ("%reference", config.reference),
    ("%docs", str(root.parent / "docs")),
]
