//! The built-in crafts are judged by their true state, where a sample, a reading or a packet could hide it.

use crate::bench::Bench;

#[test]
fn a_fill_that_stops_half_way_has_no_effect_even_if_its_last_word_is_right() {
    let bench = Bench::with(&[("a.seqn", "R1 MEM_FILL \"CDS_B\" 0x8000 8192 7\n")]);
    let flight = "cassini a.seqn --poke cds_b.ram.data[0x9FFF]=7";
    assert_eq!(bench.validate(flight).verdict, "pass");

    let interrupted = bench.validate(&format!("{flight} --fault cds_b.off@1.002s,0.5s"));
    let mut rules = interrupted.broken_rules();
    rules.dedup();
    assert_eq!(rules, ["COMMAND_NO_EFFECT"]);
}
