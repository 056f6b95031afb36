"""Gives back its inputs a step later, in the types that only FMI 3 has."""

from typing import Any

import numpy as np
from pythonfmu3 import Dimension, Float64, Fmi3Causality, Fmi3Slave, Int64, UInt64
from pythonfmu3 import Fmi3Variability as Variability
from pythonfmu3.enums import Fmi3Status


class Echo3(Fmi3Slave):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.time = 0.0
        self.register_variable(Float64("time", causality=Fmi3Causality.independent))
        self.rate_in, self.rate_out = np.zeros(3), np.zeros(3)
        self.wide_in, self.wide_out, self.mask_in, self.mask_out = 0, 0, 0, 0
        for end, causality in [
            ("in", Fmi3Causality.input),
            ("out", Fmi3Causality.output),
        ]:
            discrete = {"causality": causality, "variability": Variability.discrete}
            three = [Dimension(start="3")]
            self.register_variable(
                Float64(
                    f"rate_{end}",
                    causality=causality,
                    unit="rad/s",
                    dimensions=three,
                    setter=self.set_rate,
                )
            )
            self.register_variable(Int64(f"wide_{end}", **discrete))
            self.register_variable(UInt64(f"mask_{end}", **discrete))

    def set_rate(self, items: list[float]) -> None:
        """The setter that pythonfmu3 gives an array fails from NumPy 2.4 on."""
        self.rate_in = np.array(items)

    def do_step(self, time: float, step: float) -> bool:
        self.rate_out = np.array(self.rate_in)
        self.wide_out, self.mask_out = self.wide_in, self.mask_in
        # A warning at each step lets a test check how many of them Flatsat shows.
        self.log(f"stepped from {time}", Fmi3Status.warning)
        return True
