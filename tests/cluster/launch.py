"""Starting the engine under mpirun, on this machine alone."""

import os
import shutil
import sys
import unittest

from harness import BUILD, ENGINE, SANITIZER, SOURCE, run

sys.path.append(str(SOURCE / "tests/search"))

SHARED_MEMORY = ["--mca", "btl", "self,vader"]
LOOPBACK_TCP = ["--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "127.0.0.0/8"]
# Open MPI does not free all that it allocates.
VARIABLES = {"ASAN_OPTIONS": "detect_leaks=0"}

has_mpi = shutil.which("mpirun") and (BUILD / "modules/.libs/network.so").exists()
needs_mpi = (
    unittest.skip("runs in the plain build only, and under AddressSanitizer")
    if SANITIZER == "thread"
    else unittest.skipUnless(has_mpi, "the engine was built without MPI")
)


def launcher(transport=SHARED_MEMORY):
    return [
        "mpirun",
        "--oversubscribe",
        *(["--allow-run-as-root"] if os.geteuid() == 0 else []),
        *["--bind-to", "none", "--mca", "pml", "ob1", "--mca", "oob_tcp_if_include", "127.0.0.0/8"],
        *["--mca", "plm", "isolated", "--mca", "odls_base_sigkill_timeout", "0"],
        *transport,
    ]


def program(ranks, *arguments):
    return ["-n", str(ranks), ENGINE, *arguments, "--strategy=mpi", "--format=json"]


def on_ranks(ranks, *arguments, transport=SHARED_MEMORY, **options):
    return run(*launcher(transport), *program(ranks, *arguments), env=VARIABLES, **options)


def sets(*settings):
    return [word for setting in settings for word in ("--set", setting)]
