// The monitors that `--set monitors=true` turns on, all of which halt the run.

import "hardware" as hardware;
import "monitors/bus_errors" as bus_errors;
import "monitors/code_write" as code_write;
import "monitors/overrun" as overrun;
import "monitors/stack" as stack;
import "monitors/unwritten" as unwritten;
import "monitors/wild_code" as wild_code;

for string in hardware::STRINGS { // A string is one of the craft's two redundant sets of computers.
    bus_errors::watch(`${string}.hlm.controller`); // The high-level module controls the bus.
    for part in hardware::MODULES {
        let computer = `${string}.${part.name}`;
        code_write::watch(computer);
        wild_code::watch(computer);
        overrun::watch(computer, `${computer}.rti`); // `rti` is the real-time interrupt.
        // R2 is the stack pointer. The flight code's data runs from VARS to STACK, the stack's top.
        stack::watch(computer, 2, "STACK-0xFF", "STACK");
        unwritten::watch(`${computer}[VARS..STACK+1]`);
    }
}
