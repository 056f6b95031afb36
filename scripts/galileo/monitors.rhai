// The monitors that `--set monitors=true` turns on, all of which halt the run.

import "hardware" as hardware;
import "monitors/bus_errors" as bus_errors;
import "monitors/code_write" as code_write;
import "monitors/overrun" as overrun;
import "monitors/stack" as stack;
import "monitors/unwritten" as unwritten;
import "monitors/wild_code" as wild_code;

for string in hardware::STRINGS {
    bus_errors::watch(`${string}.hlm.controller`);
    for part in hardware::MODULES {
        let computer = `${string}.${part.name}`;
        code_write::watch(computer);
        wild_code::watch(computer);
        overrun::watch(computer, `${computer}.rti`);
        // Register 2 is the stack pointer. STACK and VARS are symbols of the flight code.
        stack::watch(computer, 2, "STACK-0xFF", "STACK");
        unwritten::watch(`${computer}[VARS..STACK+1]`);
    }
}
