// Declares the effects of the commands that `galileo` and `cassini` share: the states that each
// must bring about. It also declares their devices' activities, whose end a flight waits for.

// The time allowed for an immediate effect. A device acts as soon as it takes a command, but its
// signal may need some time to reach another device.
const AT_ONCE = "1 s";

fn at_once(state) {
    #{ state: state, within: global::AT_ONCE }
}

fn is_off(load) {
    !flag(`power.${load}`)
}

// The offsets at which a fill of `count` addresses is checked, besides its first address: every
// 256th, and the last. That makes 32 offsets for the longest fill.
fn sampled_offsets(count) {
    const STRIDE = 256;
    let offsets = [];
    for offset in range(STRIDE, max(STRIDE, count - 1), STRIDE) { offsets.push(offset); }
    offsets + [count - 1]
}

// Declares the effects of MEM_WRITE and MEM_FILL. The function `ram_path` takes a computer's name
// and an address, and returns the path of that byte or word.
fn declare_memory_effects(ram_path) {
    command_effect("MEM_WRITE", |args| {
        at_once(value(ram_path.call(args.computer, args.address)) == args.value)
    });
    // A fill goes upwards, and ends within 5 s. Each sampled address is an effect of its own, since
    // a later command may change one address before the fill has reached the next.
    command_effect("MEM_FILL", |args| {
        let effects = [at_once(value(ram_path.call(args.computer, args.address)) == args.value)];
        for offset in sampled_offsets(args.count) {
            let is_filled = value(ram_path.call(args.computer, args.address + offset)) == args.value;
            effects.push(#{ state: is_filled, within: "6 s" });
        }
        effects
    });
}

// NO_OP has no effect to check: it changes only the count that shows its execution.
command_effect("NO_OP");

command_effect("POWER", |args| {
    let off = is_off(args.load.to_lower());
    at_once(if args.state == "ON" { !off } else { off })
});
command_effect("SAFE", |args| {
    at_once(is_off("camera") & is_off("spectrometer") & is_off("magnetometer") & is_off("recorder"))
});
command_effect("RECORDER", |args| at_once(value("recorder.mode") == args.mode.to_lower()));
// The shutter must open, stay open as asked, and close. `occupies` lets a new exposure take over.
command_effect("CAMERA_SHUTTER", |args| {
    let is_open = flag("camera.shutter");
    // The execution may be reported a few microseconds after the shutter has opened.
    let shortest_exposure = `${args.ms * 1000 - 10} us`;
    let deadline = `${args.ms + 10} ms`;
    [
        at_once(is_open),
        #{ state: is_open.held_for(shortest_exposure), within: deadline, occupies: "shutter" },
        #{ state: !is_open, within: deadline, occupies: "shutter" },
    ]
});

activity("an exposure", flag("camera.shutter"), #{ blame: "CAMERA_SHUTTER" });

// A tape runs until it is stopped or reaches its end.
let until_commanded = #{ ends_by_itself: false, blame: "RECORDER" };
activity("a recording", value("recorder.mode") == "record" & !flag("recorder.full"), until_commanded);
activity("a playback", value("recorder.mode") == "playback" & value("recorder.tape") > 0, until_commanded);
