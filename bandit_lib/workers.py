"""Jobs on all cores, which run the reader's code as it is in this process."""

import os
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle
from joblib import Parallel, delayed

_PYTHONS_AND_OURS = sysconfig.get_path("stdlib"), f"{Path(__file__).parent}{os.sep}"


def in_parallel(jobs: list[Callable[[], Any]], workers: int | None) -> Iterator[Any]:
    """Yield each job's result, in order."""
    return Parallel(workers or -1, return_as="generator")(delayed(_run)(_Parcel(j)) for j in jobs)


def _run(parcel: "_Parcel") -> Any:
    return parcel.job()


@dataclass
class _Parcel:
    """Sends the reader's modules whole. A worker would keep the version that it imported first."""

    job: Callable[[], Any]

    def __getstate__(self) -> bytes:
        own = [module for name, module in [*sys.modules.items()] if _is_own(name, module)]
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        try:
            return cloudpickle.dumps(self.job)
        finally:
            for module in own:
                cloudpickle.unregister_pickle_by_value(module)

    def __setstate__(self, packed: bytes) -> None:
        self.job = pickle.loads(packed)


def _is_own(name: str, module: object) -> bool:
    about = getattr(module, "__dict__", {})
    file = str(about.get("__file__"))
    is_installed = file.startswith(_PYTHONS_AND_OURS) or "-packages" in file
    return about.get("__name__") == name and file.endswith(".py") and not is_installed
