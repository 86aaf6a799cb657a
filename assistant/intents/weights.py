"""What training produces: a linear model, kept on disk as plain arrays."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from assistant.intents.features import Vector


@dataclass(frozen=True)
class Weights:
    features: NDArray[np.uint32]  # sorted hashes
    table: NDArray[np.float16]  # a row for each feature, a column for each learned intent
    bias: NDArray[np.float64]

    def scores(self, vector: Vector) -> NDArray[np.float64]:
        hashes = np.fromiter(vector, np.uint32)
        rows = np.searchsorted(self.features, hashes) % len(self.features)
        values = np.fromiter(vector.values(), np.float64) * (self.features[rows] == hashes)
        return np.asarray(values @ self.table[rows] + self.bias)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if the file is missing or damaged. The archive's checksums catch altered bytes."""
        try:
            with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
                return cls(arrays["features"], arrays["table"], arrays["bias"])
        except (OSError, EOFError, KeyError, ValueError, RuntimeError, BadZipFile):
            return None

    def write(self, path: Path) -> None:
        """Write aside and rename, so that another process sees the whole file or none of it."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as aside:
            draft = Path(aside, path.name)
            np.savez(draft, features=self.features, table=self.table, bias=self.bias, allow_pickle=False)
            draft.replace(path)
