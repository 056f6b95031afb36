"""A mass on a spring, from which the tests build a simulation model (an FMU) for FMI 2.

The other variables exercise the other types: `count` adds up `stride`, `ahead` says that the mass
is moving forwards, and the `mode` "raise" makes a step fail.
"""

from typing import Any

from pythonfmu import Boolean, Fmi2Causality, Fmi2Slave, Integer, Real, String
from pythonfmu import Fmi2Variability as Variability


class Spring2(Fmi2Slave):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.force, self.mass, self.x, self.v, self.clock = 0.5, 1.0, 0.0, 0.0, 0.0
        self.stride, self.count, self.brake, self.ahead, self.mode = (
            1,
            0,
            False,
            False,
            "sound",
        )
        given, got = Fmi2Causality.input, Fmi2Causality.output
        discrete = {"variability": Variability.discrete}
        tunable = {
            "causality": Fmi2Causality.parameter,
            "variability": Variability.tunable,
        }
        for variable in [
            Real("force", causality=given),
            Integer("stride", causality=given, **discrete),
            Boolean("brake", causality=given, **discrete),
            Real("mass", **tunable),
            String("mode", **tunable),
            Real("x", causality=got),
            Real("v", causality=got),
            Real("clock"),
            Integer("count", causality=got, **discrete),
            Boolean("ahead", causality=got, **discrete),
        ]:
            self.register_variable(variable)

    def do_step(self, time: float, step: float) -> bool:
        if self.mode == "raise" and time > 0.3:
            raise ValueError("the spring snapped")
        # The spring's stiffness is 4, and the brake adds a damping of 1.
        self.v += step * (self.force - 4 * self.x - self.brake * self.v) / self.mass
        self.x += step * self.v
        self.count += self.stride
        self.ahead, self.clock = self.v > 0, time + step
        return True
