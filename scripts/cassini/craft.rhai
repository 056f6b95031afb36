// A Cassini-like spacecraft: four 1750As, two MIL-STD-1553B buses, and three devices.
//
//   --set scrub=true             the processors checksum their code between interrupts, instead of idling
//   --set monitors=true          monitors halt the run at an anomaly of the flight code
//   --set dynamics=true          the attitude computers fly a body with wheels, thrusters and a boom
//
// These parameters need dynamics:
//
//   --set aacs=functional        the attitude computers are a model in Rhai, instead of 1750As
//   --set attitude_link=bypass   they reach their sensors and actuators directly, with no bus
//   --set step="1/32 s"          the body is integrated with this step
//   --set body=node              another program supplies the body (see docs/cosimulation.md)

import "hardware" as hardware;
import "commanding";
import "effects";
import "../reference/dictionary" as dictionary;
import "../reference/rules" as rules;

let computer_names = hardware::COMPUTERS.map(|name| name.to_upper());
let last_address = hardware::RAM - 1;
dictionary::define_memory_commands(computer_names, last_address, "word");

for name in hardware::COMPUTERS {
    rules::watch_heartbeat(name.to_upper(), `${name}.ram`, hardware::SYMBOLS.HEARTBEAT);
}

if hardware::DYNAMICS {
    import "attitude";
    import "energy";
}
if parameter("monitors", false) { import "monitors"; }
