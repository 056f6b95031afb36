// A sample campaign, which looks for what can break imaging.seqn, a sequence that passes by itself.
// Each run chooses at random which heaters start on, a few failures, and some bits to flip in the
// variables of LLM2A, the computer that drives the camera and the platform.

campaign(#{
    craft: "galileo",
    sequences: "../../firmware-samples/sequences/imaging.seqn",
    runs: 200,
    poke: #{ "power.heater_a": one_of([0, 1]), "power.heater_b": one_of([0, 1]) },
    faults: [
        #{ fault: any_failure(), at: uniform("0 s", "2 min"), chance: 0.25, count: 2 },
        #{ flip: "llm2a[0x2000..0x2100]", at: uniform("0 s", "3 min"), count: 3 },
    ],
    measures: #{ peak_watts: max_of("power.watts"), tape: last_of("recorder.tape") },
});
