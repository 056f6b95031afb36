// What each command must bring about, and the activities that a flight waits for. A string is one
// of the two redundant sets of computers, and its HLM (high-level module) runs the sequences.
import "hardware" as hardware;
import "../reference/effects" as reference;

reference::declare_memory_effects(|computer, address| `${computer.to_lower()}.ram.data[${address}]`);

command_effect("PRIME", |args| {
    let bit = hardware::STRINGS.index_of(args.string.to_lower());
    reference::at_once(value("prime.output") == 1 << bit)
});

// The longest slew takes 359 s. A later slew, which also `occupies` the platform, replaces this
// one. That could hide a stuck axis, so each axis that is off target must start to move within 5 s.
command_effect("SCAN_SLEW", |args| {
    let arrived = value("platform.cone") == args.cone & value("platform.clock") == args.clock;
    let effects = [#{ state: arrived & !flag("platform.moving"), within: "400 s", occupies: "platform" }];
    for axis in ["cone", "clock"] {
        let angle = `platform.${axis}`;
        let has_started = value(angle) == args[axis] | !unchanged_for(angle, "0.5 s");
        effects.push(#{ state: has_started, within: "5 s", occupies: "platform" });
    }
    effects
});

activity("a slew", flag("platform.moving"), #{ blame: "SCAN_SLEW" });

// An HLM keeps its unfinished memory fills in a ring buffer, which is empty when its head equals
// its tail. No fill lasts more than 5 s. So if the tail has not moved for 6 s, the HLM has died,
// and the flight does not wait for it.
for string in hardware::STRINGS {
    let ends = ["FILL_HEAD", "FILL_TAIL"].map(|name| `${string}.hlm.ram.data[${hardware::SYMBOLS[name]}]`);
    let has_fills = test(ends, |head_and_tail| head_and_tail[0] != head_and_tail[1]);
    let tail = ends[1];
    let is_filling = has_fills & !unchanged_for(tail, "6 s");
    activity(`a fill in string ${string.to_upper()}`, is_filling, #{ blame: "MEM_FILL" });
}
