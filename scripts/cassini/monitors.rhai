// The monitors that suit this flight code, all of which halt the run. It uses no stack.

import "hardware" as hardware;
import "monitors/bus_errors" as bus_errors;
import "monitors/code_write" as code_write;
import "monitors/overrun" as overrun;
import "monitors/wild_code" as wild_code;

bus_errors::watch("bus");
if !hardware::IS_BYPASSED { bus_errors::watch("attitude_bus"); }

for computer in hardware::COMPUTERS {
    if hardware::IS_FUNCTIONAL && computer in hardware::ATTITUDE_COMPUTERS { continue; }
    code_write::watch(computer);
    wild_code::watch(computer);
    overrun::watch(computer, `${computer}.cpu.interrupt8`);
}
