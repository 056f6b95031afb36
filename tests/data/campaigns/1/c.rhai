// What `out` was flown from, in format version 1.
campaign(#{
    craft: "galileo",
    sequences: "../../../../firmware-samples/sequences/imaging.seqn",
    faults: every_failure(["10 s", "50 s"]),
    measures: #{ tape: last_of("recorder.tape") },
});
