//! The kind `serial_pins`: its waveforms, its errors, its text, and an 1802 that talks to it.
//!
//! In a script, `assert_is(path, value)` asserts the value of the variable at `path`.

use crate::support::{REFUSED, assert_passes, assert_passes_on_every_engine, run_script};

/// A bit takes 1 ms. `levels(count)` samples the line from `pins.tx` in the middle of each bit.
const ANALYSER: &str = r#"
    fn levels(count) {
        let text = "";
        for bit in 0..count {
            run_for("500 us");
            text += peek("cpu.ef1");
            run_for("500 us");
        }
        text
    }
    fn create_pins(options) {
        create_computer();
        create("serial_pins", "pins", options + #{ baud: 1000 });
        splice("pins.tx", "cpu.ef1");
    }
    fn play(levels) {
        for level in levels {
            if level != ' ' {
                inject("pins.rx", level == '1');
                run_for("1 ms");
            }
        }
    }
"#;

/// The letter C is 0x43, which has three bits set. The lowest bit goes first.
#[test]
fn frames_have_the_layout_that_the_options_give() {
    for (options, frame) in [
        ("", "0 11000010 1"),
        (r#"data_bits: 7, parity: "even""#, "0 1100001 1 1"),
        (
            r#"data_bits: 7, parity: "odd", stop_bits: 2"#,
            "0 1100001 0 11",
        ),
        (r#"parity: "space""#, "0 11000010 0 1"),
        (r#"data_bits: 5, parity: "mark""#, "0 11000 1 1"),
        ("invert_tx: true", "1 00111101 0"),
        (r#"gap: "2 ms""#, "0 11000010 1 11"),
    ] {
        let two_frames = frame.replace(' ', "").repeat(2);
        let count = two_frames.len();
        assert_passes(&format!(
            r#"{ANALYSER}
            create_pins(#{{ {options} }});
            inject("pins.input", "CC");
            assert_equal(levels({count}), "{two_frames}");
            assert_is("pins.sent", 2);"#
        ));
    }
}

#[test]
fn errors_are_counted_and_noise_is_ignored() {
    assert_passes(&format!(
        r#"{ANALYSER}
        create_pins(#{{ data_bits: 7, parity: "even" }});
        // A line that has never been at mark has no start bit.
        play("000000000000 1");
        inject("pins.rx", 0);
        run_for("400 us");
        play("111111111111");
        assert_is("pins.received", 0);

        play("0 1100001 1 1");
        assert_is("pins.text", "C");
        play("0 1100001 0 1");
        assert_equal([peek("pins.parity_errors"), peek("pins.framing_errors")], [1, 0]);
        // A break is one framing error, however long it lasts.
        play("0 0000000 0 0 000000000000000 1");
        assert_equal([peek("pins.parity_errors"), peek("pins.framing_errors")], [1, 1]);
        assert_is("pins.received", 3);"#
    ));
}

#[test]
fn every_byte_crosses_an_inverted_line_with_no_drift() {
    assert_passes(
        r#"
        define_element("collector", #{
            variables: #{ count: 0, time: 0 },
            inputs: #{ bytes: #{ type: "bytes", receive: |bytes| {
                assert(bytes[0] == this.count % 256);
                this.count += 1;
                this.time = now();
            } } },
        });
        create("collector", "collector");
        create("serial_pins", "near", #{ baud: 9600, stop_bits: 1.5, invert_tx: true });
        create("serial_pins", "far", #{ baud: 9600, invert_rx: true });
        splice("near.tx", "far.rx");
        splice("far.output", "collector.bytes");
        let bytes = blob();
        for index in 0..6401 { bytes.push(index % 256); }
        inject("near.input", bytes);
        run_for("8 s");
        assert_is("collector.count", 6401);
        // 6,400 frames of 10.5 bits take 7 s. The last is sampled 9.5 bits after its start.
        assert_is("collector.time", 7_000_000_000 + 989_583);
        "#,
    );
}

#[test]
fn lines_are_printed_without_control_characters() {
    let output = run_script(
        r#"
        create("serial_pins", "pins", #{ baud: 9600, print_lines: true });
        splice("pins.tx", "pins.rx");
        inject("pins.input", "one\r\n\x00\x00two\n\r\nthree\x1B[2J\r\r\n>");
        run_for("1 s");
        assert_is("pins.text", "one\ntwo\n\nthree[2J\n>");
        poke("pins.text", "");
        assert_is("pins.text", "");
        "#,
    );
    output.assert_prints(&["one", "two", "", "three[2J"]);
}

/// The program shifts in a byte from EF3, adds 1, and shifts it out on Q. A bit is about 25
/// instructions of 2 us, which is 20,000 baud. Both lines are at 0 when at rest.
#[test]
fn an_1802_answers_on_q_what_it_hears_on_a_flag() {
    let program = "
PAUSE   MACRO COUNT
        LDI COUNT
        SMI 1
        BNZ $-2
        ENDM
LISTEN  BN3 LISTEN
        PAUSE 6
        LDI 80H
        PLO R7
SAMPLE  PAUSE 9
        GLO R7
        SHR
        B3 ZERO
        ORI 80H
ZERO    PLO R7
        BNF SAMPLE
        INC R7
        LDI 10
        PLO R8
        SEQ
SHIFT   PAUSE 7
        GLO R7
        SMI 0
        SHRC
        PLO R7
        BDF ONE
        SEQ
        BR NEXT
ONE     REQ
        BR NEXT
NEXT    DEC R8
        GLO R8
        BNZ SHIFT
        BR LISTEN
";
    assert_passes_on_every_engine(
        r#"
        create_computer();
        load("ram", "echo.asm");
        create("serial_pins", "pins", #{ baud: 20000, invert_rx: true, invert_tx: true, gap: "1 ms" });
        splice("cpu.q", "pins.rx");
        splice("pins.tx", "cpu.ef3");
        run_for("1 ms");
        inject("pins.input", "HAL");
        run_for("10 ms");
        assert_is("pins.text", "IBM");
        assert_is("pins.framing_errors", 0);
        "#,
        &[("echo.asm", program)],
    );
}

#[test]
fn an_impossible_frame_is_refused() {
    for (option, message) in [
        ("data_bits: 9", "from 5 to 8"),
        ("stop_bits: 3", "1, 1.5 or 2"),
        (r#"parity: "yes""#, "`even`"),
    ] {
        let script = format!(r#"create("serial_pins", "pins", #{{ baud: 300, {option} }});"#);
        run_script(&script).assert_ends(REFUSED, &[message]);
    }
}
