"""A mass on a spring, from which the tests build a simulation model (an FMU) for FMI 3.

The other variables exercise the other types: `count` adds up `stride`, `ahead` says that the mass
is moving forwards, and the `mode` "raise" makes a step fail.
"""

from typing import Any

from pythonfmu3 import Boolean, Float64, Fmi3Causality, Fmi3Slave, Int32, String
from pythonfmu3 import Fmi3Variability as Variability


class Spring3(Fmi3Slave):  # type: ignore[misc]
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
        self.time = 0.0
        given, got = Fmi3Causality.input, Fmi3Causality.output
        discrete = {"variability": Variability.discrete}
        tunable = {
            "causality": Fmi3Causality.parameter,
            "variability": Variability.tunable,
        }
        for variable in [
            Float64("time", causality=Fmi3Causality.independent),
            Float64("force", causality=given, unit="N"),
            Int32("stride", causality=given, **discrete),
            Boolean("brake", causality=given, **discrete),
            Float64("mass", **tunable),
            String("mode", **tunable),
            Float64("x", causality=got),
            Float64("v", causality=got),
            Float64("clock"),
            Int32("count", causality=got, **discrete),
            Boolean("ahead", causality=got, **discrete),
        ]:
            self.register_variable(variable)

    def do_step(self, time: float, step: float) -> bool:
        if self.mode == "raise" and time > 0.3:
            raise ValueError("the spring snapped")
        stiffness = 4
        net_force = self.force - stiffness * self.x - self.brake * self.v
        self.v += step * net_force / self.mass
        self.x += step * self.v
        self.count += self.stride
        self.ahead, self.clock = self.v > 0, time + step
        return True
