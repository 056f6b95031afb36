// The flight rules that the crafts `galileo` and `cassini` share. They look at devices and
// computers, never at the sequence's text.

import "devices" as devices;

let exposing = flag("camera.shutter");
let recording = value("recorder.mode") == "record";
let playing = value("recorder.mode") == "playback";

limit("POWER_BUDGET", "power.watts", #{ max: 470 });

at_least_after("CAMERA_WARMUP", exposing, "60 s", flag("camera.powered"), #{
    message: "the shutter is open, and the camera has not been on for 60 s",
});

let turns_to_record = begins(recording) & within(playing, "5 s");
let turns_to_playback = begins(playing) & within(recording, "5 s");
never("TAPE_REVERSAL", turns_to_record | turns_to_playback, #{
    message: "the recorder went to {recorder.mode} less than 5 s after it last ran the other way",
});

never_while("TAPE_FULL", recording, flag("recorder.full"), #{
    message: "the recorder is recording on a full tape",
    blame: "RECORDER",
    blame_from: recording, // The report blames the command that started the recording.
});

command_deadline("COMMAND_LATE", "1 s");

// Adds the rule CPU_HEALTH for one computer, whose flight code advances a counter at `address`.
fn watch_heartbeat(computer, ram, address) {
    never("CPU_HEALTH", unchanged_for(`${ram}.data[0x${address.to_hex()}]`, "2 s"), #{
        message: `the heartbeat of ${computer} has not advanced for 2 s`,
    });
}

log_changes(devices::LOADS.map(|load| `power.${load.name}`));
log_changes(["power.watts", "recorder.mode", "recorder.tape", "recorder.full", "camera.shutter"]);
