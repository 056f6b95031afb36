// The built-in balloon, with a tank of ballast that drains whenever gas is let out.
// The kind `draining_tank` is written in Rust, in mod.rs.

import "balloon";

create("draining_tank", "ballast", #{ litres: 100, period: "100 ms" });
splice("valve.busy", "ballast.valve"); // `busy` is high while the gas valve is open.

limit("BALLAST", "ballast.litres", #{ min: 40, blame: "VENT" }); // Violations name a VENT command.
