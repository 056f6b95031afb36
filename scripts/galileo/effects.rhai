// What each command must bring about, and the activities that a flight waits for.

import "hardware" as hardware;
import "../reference/effects" as reference;

reference::declare_memory_effects(|computer, address| `${computer.to_lower()}.ram.data[${address}]`);

command_effect("PRIME", |args| {
    let bit = hardware::STRINGS.index_of(args.string.to_lower());
    reference::at_once(value("prime.output") == 1 << bit)
});

// The longest slew takes 359 s. Each axis must also set out, or one that is stuck would go unseen in a slew that the
// next replaces.
command_effect("SCAN_SLEW", |args| {
    let arrived = value("platform.cone") == args.cone & value("platform.clock") == args.clock;
    let effects = [#{ state: arrived & !flag("platform.moving"), within: "400 s", occupies: "platform" }];
    for axis in ["cone", "clock"] {
        let angle = `platform.${axis}`;
        let has_set_out = value(angle) == args[axis] | !unchanged_for(angle, "0.5 s");
        effects.push(#{ state: has_set_out, within: "5 s", occupies: "platform" });
    }
    effects
});

activity("a slew", flag("platform.moving"), #{ blame: "SCAN_SLEW" });

// An HLM keeps a ring of the fills that are under way. None lasts more than 5 s, so one that is older was left by an
// HLM that has died, and will never end.
for string in hardware::STRINGS {
    let ends = ["FILL_HEAD", "FILL_TAIL"].map(|name| `${string}.hlm.ram.data[${hardware::SYMBOLS[name]}]`);
    let is_filling = test(ends, |ends| ends[0] != ends[1]) & !unchanged_for(ends[1], "6 s");
    activity(`a fill in string ${string.to_upper()}`, is_filling, #{ blame: "MEM_FILL" });
}
