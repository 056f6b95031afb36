// What `out` was flown from, in format version 1, on a craft that no release changes.
campaign(#{ craft: "valve.rhai", sequences: "open.seqn", runs: 2 });
