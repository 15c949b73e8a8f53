"""Runs random programs in the interpreter and on a device, and compares what they give.

A failure prints its seed, and the program with the commands that reproduce it. Every kernel
also goes through spirv-val, or $SPIRV_VAL.
"""
import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import kernels
from case import get_arguments, make_module

MODES = [[], ["-O0", "--target", "portable"], ["--target", "portable"], ["-O0"]]
PROBE = """
vyre.kernel @probe(%size: !vyre.buffer<i32, read_write>) workgroup_size(128) full_subgroups {
  %i = vyre.local_index
  %lanes = vyre.subgroup_size
  vyre.store %lanes, %size[%i] : !vyre.buffer<i32, read_write>
}"""


def parse_options():
    parser = argparse.ArgumentParser(prog="differential", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=200, help="the number of programs")
    parser.add_argument("--every-mode", action="store_true",
                        help="run each program optimised and not, native and portable; "
                        "otherwise the four modes take turns")
    parser.add_argument("--batch", type=int, default=20, help="programs in each process")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--vyre-run", default="vyre-run", metavar="PATH")
    parser.add_argument("--device", default="", help="as for vyre-run")
    parser.add_argument("--no-validation", action="store_true", help="do without spirv-val")
    return parser.parse_args()


class Failure(Exception):
    pass


def run(options, module, arguments):
    """Gives the lines that vyre-run prints."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = dict(os.environ, XDG_CACHE_HOME=scratch, VYRE_SAVE_SPIRV=scratch,
                           MESA_SHADER_CACHE_DISABLE="true")
        try:
            done = subprocess.run([options.vyre_run, "-", *arguments], input=module, text=True,
                                  capture_output=True, env=environment, timeout=600)
        except subprocess.TimeoutExpired:
            raise Failure("vyre-run did not end") from None
        for binary in [] if options.no_validation else Path(scratch).glob("*.spv"):
            check = subprocess.run([options.validator, "--target-env", "vulkan1.1", binary],
                                   capture_output=True, text=True)
            if check.returncode:
                raise Failure(f"an invalid binary: {check.stdout}{check.stderr}")
    if done.returncode:
        raise Failure(f"vyre-run exited with {done.returncode}: {done.stderr[:2000]}")
    return done.stdout.splitlines()


def get_interpreter(options, seed):
    return ["--device", "interpreter", "--subgroup-size", options.subgroup_size,
            "--seed", str(seed)]


def compare(options, cases, modes):
    module, arguments = make_module(cases), get_arguments(cases)
    wanted = run(options, module, arguments + get_interpreter(options, cases[0].seed))
    assert len(wanted) == sum(len(case.outputs) for case in cases)
    for mode in modes:
        got = run(options, module, arguments + options.selection + mode)
        for ours, theirs in zip(wanted, got, strict=True):
            if ours != theirs:
                raise Failure(f"a mismatch\n  interpreter: {ours}\n  device:      {theirs}")


def explain(options, cases, mode):
    """Gives a report if the cases fail in this mode."""
    try:
        return compare(options, cases, [mode])
    except Failure as failure:
        sides = get_interpreter(options, cases[0].seed), options.selection + mode
        commands = [shlex.join(["vyre-run", "FILE", *flags, *get_arguments(cases)])
                    for flags in sides]
        seeds = ", ".join(str(case.seed) for case in cases)
        return (f"FAILED: seed {seeds}, flags '{shlex.join(mode)}': {failure}\n"
                + "".join(f"// {command}\n" for command in commands) + make_module(cases))


def check_batch(options, seeds):
    """Gives a report for each program that fails."""
    cases = [kernels.generate(seed) for seed in seeds]
    modes = MODES if options.every_mode else [MODES[seeds[0] // options.batch % len(MODES)]]
    try:
        compare(options, cases, modes)
        return []
    except Failure as failure:
        reports = (next(filter(None, (explain(options, [case], mode) for mode in modes)), None)
                   for case in cases)
        return list(filter(None, reports)) or [
            f"FAILED: seeds {seeds[0]} to {seeds[-1]}, but none of them alone: {failure}"]


def main():
    options = parse_options()
    options.selection = ["--device", options.device] if options.device else []
    options.validator = os.environ.get("SPIRV_VAL", "spirv-val")
    for tool in [options.vyre_run] + [options.validator] * (not options.no_validation):
        if not shutil.which(tool):
            sys.exit(f"cannot find {tool}; see --help")
    try:
        size, = run(options, PROBE, ["--grid", "1", "--size", "size=1", *options.selection])
    except Failure as failure:
        sys.exit(str(failure))
    options.subgroup_size = size.strip("size=[] ")

    start, failures = time.monotonic(), 0
    seeds = range(options.first, options.first + options.count)
    batches = [seeds[at:at + options.batch] for at in range(0, len(seeds), options.batch)]
    with ProcessPoolExecutor(options.jobs) as pool:
        for reports in pool.map(check_batch, [options] * len(batches), batches):
            failures += len(reports)
            for report in reports:
                print(report, flush=True)
    print(f"{len(seeds)} programs, {len(MODES) if options.every_mode else 1} of {len(MODES)} modes "
          f"each, subgroups of {options.subgroup_size}: {failures} failed, "
          f"in {time.monotonic() - start:.0f} s")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
