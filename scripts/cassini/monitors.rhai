// The monitors that `--set monitors=true` turns on, all of which halt the run. There is no stack
// monitor, since the Cassini-like craft's flight code uses no stack.

import "hardware" as hardware;
import "monitors/bus_errors" as bus_errors;
import "monitors/code_write" as code_write;
import "monitors/overrun" as overrun;
import "monitors/wild_code" as wild_code;

bus_errors::watch("bus");
if !hardware::IS_BYPASSED { bus_errors::watch("attitude_bus"); } // A bypass has no such bus.

for computer in hardware::COMPUTERS {
    // With `aacs=functional` these computers run no instructions, so there is nothing to watch.
    if hardware::IS_FUNCTIONAL && computer in hardware::ATTITUDE_COMPUTERS { continue; }
    code_write::watch(computer);
    wild_code::watch(computer);
    overrun::watch(computer, `${computer}.cpu.interrupt8`); // The real-time interrupt comes here.
}
