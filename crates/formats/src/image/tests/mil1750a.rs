//! Tests of the formats that hold the 1750A's words, on samples that its own tools wrote.
//!
//! The samples `int.*` are one program, which starts at word 0x100: `.hex` is Tektronix hex, `.ldm`
//! and `.llm` are physical and logical TLD modules, `.ihex` is Intel HEX, `.srec` is S-records, and
//! `.cof` is COFF. TLD and XTC are text formats of the 1750A's tools, and as1750 is one of its
//! assemblers. The helpers that are not defined here are in the parent module.

use super::*;

/// One program, in each of the text formats.
const TEXT_SAMPLES: [&str; 5] = ["int.hex", "int.ldm", "int.llm", "int.ihex", "int.srec"];

/// An XTC module of two words at 0x100.
const XTC: &str =
    "/C a comment\n/E     100040000\n/I 010020E0085000001\n/T 01000010C\n/Z     100100000\n";

/// A TLD module that sets page registers, and loads three words through them.
const TLD_PAGES: &str = "/; two pages of address state 1
/L100012605420202040
/Q00000180298005
/I11FFF27FB400010002
/O13000160270003
/A     100190001
/T01FFF03FE6
/Z     1    556A
";

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../tests/data/mil1750a")
            .join(name),
    )
    .unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(sample(name)).unwrap()
}

fn load_named(name: &str, contents: impl AsRef<[u8]>) -> Result<Image> {
    load_with(name, contents, &ImageOptions::new(&Mil1750a))
}

/// Reads a module of words, whose format is told from its contents.
fn words(contents: impl AsRef<[u8]>) -> Image {
    load_named("module", contents).unwrap()
}

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, causes: &[&str]) {
    assert_error_says(load_named("module", contents), causes);
}

#[test]
fn every_format_holds_the_words_of_the_source() {
    let program = load_named("int.asm", sample("int.asm"))
        .unwrap()
        .segments
        .remove(0)
        .units;
    for name in TEXT_SAMPLES.into_iter().chain(["int.cof"]) {
        let image = words(sample(name));
        assert_eq!(
            (image.segments[0].address, image.start),
            (0x100, Some(0x100)),
            "{name}"
        );
        // Only the beginning is compared, because the GNU tools add a word of zero at the end.
        assert_eq!(image.segments[0].units[..program.len()], program, "{name}");
        // Only `int.llm` gives a warning, because as1750 wrote a wrong checksum in its first data
        // record.
        assert_eq!(
            image.warnings.len(),
            usize::from(name == "int.llm"),
            "{name}"
        );
    }
    assert_eq!(
        load_named("int.bin", sample("int.bin")).unwrap().segments[0].units[0x100..],
        program
    );
    assert_error_says(load_named("odd.bin", [1, 2, 3]), &["half a word"]);
}

#[test]
fn the_way_a_module_was_saved_changes_nothing() {
    for clean in TEXT_SAMPLES.map(text).into_iter().chain([XTC.to_owned()]) {
        let saved = format!(
            "\u{FEFF}\r\n{}",
            clean.trim_end().to_lowercase().replace('\n', " \r\n\r\n")
        );
        let saved = words(saved);
        let clean = words(clean);
        assert_eq!((saved.segments, saved.start), (clean.segments, clean.start));
    }
}

#[test]
fn symbols_are_word_addresses() {
    assert_eq!(
        words(sample("int.cof")).label_addresses(),
        [("START".to_owned(), 0x100)].into()
    );
    // This Tektronix record defines the code address `main` and the constant `size`.
    let image = words(format!(
        "%223F06normal34main4010024size40020\n{}",
        text("int.hex")
    ));
    assert_eq!(
        image.symbols,
        [("MAIN".to_owned(), 0x100), ("SIZE".to_owned(), 0x20)].into()
    );
    assert_eq!(image.labels, ["MAIN".to_owned()].into());
}

#[test]
fn as1750_may_sum_only_the_length_of_its_first_symbol_record() {
    // The record has the length 17, the type 3 and the checksum 08, which is only 1 + 7.
    let symbols = "%173086normal34main40100\n";
    let data = text("int.hex");
    let image = words(format!("{symbols}{data}"));
    assert!(
        image.labels.contains("MAIN") && image.warnings[0].contains("module:1: the checksum is 08")
    );
    assert_refused(
        format!("{}{data}", symbols.replace("308", "309")),
        &["module:1: the checksum is 09"],
    );
    assert_refused(
        format!("{data}{symbols}"),
        &["module:6: the checksum is 08"],
    );
}

#[test]
fn logical_data_goes_where_the_page_registers_say() {
    // A page has 0x1000 words. Pages 1 and 2 of address state 1 have the registers 17 and 18, and
    // are mapped to the physical pages 0x20 and 0x40. So the two words at 0x1FFF are split between
    // those.
    let image = words(TLD_PAGES);
    assert_eq!(
        image.segments,
        [
            segment(0x1_3000, &[3]),
            segment(0x2_0FFF, &[1]),
            segment(0x4_0000, &[2])
        ]
    );
    let setting = |register: &str, value| RegisterSetting {
        register: register.into(),
        value,
    };
    assert_eq!(
        image.registers,
        [
            setting("instruction_pages[17]", 0x20),
            setting("instruction_pages[18]", 0x40),
            setting("operand_pages[0]", 0x8005),
            setting("operand_pages[19]", 0x13),
            setting("sw", 1),
        ]
    );
    assert_eq!(image.start, Some(0x1FFF));
}

#[test]
fn an_xtc_module_is_told_from_a_tld_one() {
    let image = words(XTC);
    assert_eq!(
        (image.segments, image.start),
        (vec![segment(0x100, &[0x8500, 1])], Some(0x100))
    );
    assert_refused(XTC.replace("8500", "8501"), &["module:3: the checksum is"]);
}

#[test]
fn a_damaged_module_of_words_is_refused_with_line_and_cause() {
    for name in TEXT_SAMPLES {
        let text = text(name);
        // `85E0` is a word in the first data record, which in S-records follows a header record.
        let line = format!("module:{}: ", if name == "int.srec" { 2 } else { 1 });
        assert_refused(text.replacen("85E0", "85E1", 1), &[&line, "checksum"]);
        assert_refused(
            text.replacen("85E0", "85G0", 1),
            &[&line, "`G` is not a hexadecimal digit"],
        );
        assert_refused(text.replacen("85E0", "85", 1), &[&line, "calls for"]);
    }
    let without = |name, line| -> String {
        text(name)
            .split_inclusive('\n')
            .zip(1..)
            .filter(|&(_, number)| number != line)
            .map(|(text, _)| text)
            .collect()
    };
    assert_refused(without("int.ldm", 2), &["module:5: ", "one is missing"]);
    assert_refused(without("int.ldm", 6), &["module:5: ", "cut off"]);
    assert_refused(without("int.srec", 7), &["module:6: ", "cut off"]);
    assert!(words(without("int.hex", 5)).warnings[0].contains("module:4: no end record"));
    assert_refused(
        &sample("int.cof")[..200],
        &["offset 0xA8: section `.text` takes 100 bytes"],
    );
}

#[test]
fn a_module_for_another_processor_is_refused() {
    // `load_as` reads for the CDP1802, and with `None` it tells the format from the file.
    assert_error_says(
        load_as("a.hex", sample("int.hex"), None),
        &["--cpu mil1750a"],
    );
    // This is a record of Riley hex, which is a format for the CDP1802.
    assert_refused(":0100 7b", &["--cpu cdp1802"]);
}

proptest! {
    #![proptest_config(repeatable(200))]

    #[test]
    fn words_read_back_as_written(
        address in 0..0xF_0000_u32,
        units in vec(any::<u16>(), 1..50),
        start: u16,
    ) {
        let image = Image {
            segments: vec![segment(address, &units), segment(address + 0x9C00, &units)],
            start: Some(start.into()),
            ..Image::default()
        };
        for format in [Format::Intel, Format::Srec, Format::Tektronix, Format::Tld] {
            prop_assert_eq!(&words(encode(&image, &Mil1750a, format).unwrap()), &image);
        }
    }

    #[test]
    fn damage_never_panics(
        changes in vec((any::<usize>(), any::<u8>()), 0..6),
        cut_position: Option<usize>,
    ) {
        let samples = TEXT_SAMPLES.into_iter().chain(["int.cof"]).map(sample);
        for mut bytes in samples.chain([XTC.into(), TLD_PAGES.into()]) {
            let size = bytes.len();
            for &(position, byte) in &changes {
                bytes[position % size] = byte;
            }
            if let Some(position) = cut_position {
                bytes.truncate(position % size);
            }
            load_named("module", bytes).ok();
        }
    }

    #[test]
    fn arbitrary_bytes_never_panic(
        bytes in vec(any::<u8>(), 0..120),
        text in "([%/S][0-9MILZ][01F \u{E9}]{0,20}\n){0,3}",
    ) {
        const COFF_MAGIC: &[u8] = &[0x00, 0xDB];
        for format in [Format::Srec, Format::Tektronix, Format::Tld, Format::Xtc, Format::Coff] {
            let options = ImageOptions { format: Some(format), ..ImageOptions::new(&Mil1750a) };
            load_with("module", [COFF_MAGIC, &bytes].concat(), &options).ok();
            load_with("module", &text, &options).ok();
        }
    }
}
