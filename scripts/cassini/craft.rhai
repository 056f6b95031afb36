// A Cassini-like spacecraft: four 1750As, two MIL-STD-1553B buses, and three devices.
//
//   --set scrub=true             the processors checksum their code between interrupts, instead of idling
//   --set monitors=true          monitors halt the run at an anomaly of the flight code
//   --set dynamics=true          the attitude computers fly a body with wheels, thrusters and a boom. And then:
//   --set aacs=functional        they are a model in Rhai, and not `bit_level` 1750As
//   --set attitude_link=bypass   they reach their units at once, and not over the `bus`
//   --set step="1/32 s"          the body's step
//   --set body=node              another program supplies the body, through the hub

import "hardware" as hardware;
import "commanding";
import "effects";
import "../reference/dictionary" as dictionary;
import "../reference/rules" as rules;

dictionary::define_memory_commands(hardware::COMPUTERS.map(|name| name.to_upper()), hardware::RAM - 1, "word");

for name in hardware::COMPUTERS {
    rules::watch_heartbeat(name.to_upper(), `${name}.ram`, hardware::SYMBOLS.HEARTBEAT);
}

if hardware::DYNAMICS {
    import "attitude";
    import "energy";
}
if parameter("monitors", false) { import "monitors"; }
