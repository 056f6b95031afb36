// What the commands that both reference crafts have must bring about, and the activities of their devices.

// A device acts as it takes a command. This allows for the signals between one device and the next.
const AT_ONCE = "1 s";

fn at_once(state) {
    #{ state: state, within: global::AT_ONCE }
}

fn is_off(load) {
    !flag(`power.${load}`)
}

// The units of a fill that are looked at after its first: every 256th, and the last. The longest fill has 32.
fn sampled_offsets(count) {
    const STRIDE = 256;
    let offsets = [];
    for offset in range(STRIDE, max(STRIDE, count - 1), STRIDE) { offsets.push(offset); }
    offsets + [count - 1]
}

// `unit` takes a computer's name and an address, and gives the path of that unit of its RAM.
fn declare_memory_effects(unit) {
    command_effect("MEM_WRITE", |args| at_once(value(unit.call(args.computer, args.address)) == args.value));
    // A fill goes upwards, and ends within 5 s. Each sample is an effect of its own, since a later command may change
    // one unit before the fill has reached the next.
    command_effect("MEM_FILL", |args| {
        let effects = [at_once(value(unit.call(args.computer, args.address)) == args.value)];
        for offset in sampled_offsets(args.count) {
            let is_filled = value(unit.call(args.computer, args.address + offset)) == args.value;
            effects.push(#{ state: is_filled, within: "6 s" });
        }
        effects
    });
}

// The count that shows its execution is all that it changes.
command_effect("NO_OP");

command_effect("POWER", |args| {
    let off = is_off(args.load.to_lower());
    at_once(if args.state == "ON" { !off } else { off })
});
command_effect("SAFE", |args| {
    at_once(is_off("camera") & is_off("spectrometer") & is_off("magnetometer") & is_off("recorder"))
});
command_effect("RECORDER", |args| at_once(value("recorder.mode") == args.mode.to_lower()));
command_effect("CAMERA_SHUTTER", |args| [
    at_once(flag("camera.shutter")),
    // The execution may be reported a few microseconds after the shutter has opened.
    #{ state: flag("camera.shutter").held_for(`${args.ms * 1000 - 10} us`), within: `${args.ms + 10} ms`, occupies: "shutter" },
    #{ state: !flag("camera.shutter"), within: `${args.ms + 10} ms`, occupies: "shutter" },
]);

activity("an exposure", flag("camera.shutter"), #{ blame: "CAMERA_SHUTTER" });

// A tape runs until it is stopped or reaches its end.
let until_commanded = #{ ends_by_itself: false, blame: "RECORDER" };
activity("a recording", value("recorder.mode") == "record" & !flag("recorder.full"), until_commanded);
activity("a playback", value("recorder.mode") == "playback" & value("recorder.tape") > 0, until_commanded);
