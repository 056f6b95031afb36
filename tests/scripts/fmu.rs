//! Functional Mock-up Units (FMUs) that are refused before any of their code runs. `.ci/fmi` runs
//! real ones.
//!
//! An FMU is a simulation model in a ZIP archive, with a description in XML and a binary for each
//! host. `assert_ends` asserts the exit status, and that the messages have each of the given texts.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::folder::{Folder, Output};
use crate::support::REFUSED;

/// A sound model description. Its input is on line 4, and its output on line 5.
const DESCRIPTION: &str = r#"<fmiModelDescription fmiVersion="3.0" instantiationToken="token">
<CoSimulation modelIdentifier="model"/><DefaultExperiment stepSize="0.1"/>
<ModelVariables>
<Int8 name="gear" valueReference="1" causality="input" start="0"/>
<Float64 name="speed" valueReference="2" causality="output"/>
</ModelVariables></fmiModelDescription>"#;

/// A ZIP archive of files, each given by its path and its text.
fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        archive
            .start_file(*path, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An FMU whose binary for this host is only text.
fn fmu_with(description: &str) -> Vec<u8> {
    let system = OS.replace("macos", "darwin");
    let binary = format!("binaries/{ARCH}-{system}/model{DLL_SUFFIX}");
    zip_of(&[("modelDescription.xml", description), (&binary, "text")])
}

/// Runs a script that creates an element from `archive`, with some more `options`.
fn create_with_options(archive: &[u8], options: &str) -> Output {
    let script = format!(r#"create("fmu", "model", #{{ file: "model.fmu", {options} }});"#);
    let folder = Folder::with(&[("script.rhai", &script)]);
    folder.write("model.fmu", archive);
    folder.run("run script.rhai")
}

#[track_caller]
fn assert_refused(archive: &[u8], message_parts: &[&str]) {
    create_with_options(archive, "").assert_ends(REFUSED, message_parts);
}

#[test]
fn a_file_that_is_no_fmu_is_refused() {
    assert_refused(b"text", &["script.rhai:1", "model.fmu", "no ZIP archive"]);
    assert_refused(&zip_of(&[("readme", "")]), &["no modelDescription.xml"]);
}

#[test]
fn an_archive_cannot_reach_outside_its_folder() {
    for path in ["../file", "/file", "resources\\..\\..\\file"] {
        assert_refused(&zip_of(&[(path, "")]), &["leaves the archive's folder"]);
    }
    let mut with_link = ZipWriter::new(Cursor::new(Vec::new()));
    with_link
        .add_symlink("resources", "..", SimpleFileOptions::default())
        .unwrap();
    let with_link = with_link.finish().unwrap().into_inner();
    assert_refused(&with_link, &["`resources` is a link"]);
}

#[test]
fn an_fmu_needs_a_binary_that_this_host_can_load() {
    let for_another_host = zip_of(&[
        ("modelDescription.xml", DESCRIPTION),
        ("binaries/vax-vms/model.exe", ""),
    ]);
    assert_refused(&for_another_host, &["no binary for this host", "vax-vms"]);
    assert_refused(&fmu_with(DESCRIPTION), &["cannot load its binary"]);
}

#[test]
fn an_archive_is_held_to_the_sizes_that_it_declares() {
    // An entry of the ZIP file's central directory, and the offset of its unpacked size.
    const ENTRY_SIGNATURE: &[u8] = b"PK\x01\x02";
    const SIZE_OFFSET: usize = 24;
    for (declared_size, message) in [
        // The first size is too large for the whole archive, and the second for a model
        // description. The third is less than the description really has.
        (u32::MAX - 1, "limit of 1024 MiB"),
        (65 << 20, "limit of 64 MiB"),
        (9, "cannot unpack"),
    ] {
        let mut archive = fmu_with(DESCRIPTION);
        let description_entry = archive
            .windows(ENTRY_SIGNATURE.len())
            .position(|bytes| bytes == ENTRY_SIGNATURE)
            .unwrap();
        archive[description_entry + SIZE_OFFSET..][..4]
            .copy_from_slice(&declared_size.to_le_bytes());
        assert_refused(&archive, &[message]);
    }
}

#[test]
fn a_bad_description_is_refused_by_line() {
    let assert_edit_refused = |good: &str, bad: &str, line: usize, message: &str| {
        let location = format!("modelDescription.xml:{line}");
        assert_refused(
            &fmu_with(&DESCRIPTION.replace(good, bad)),
            &[&location, message],
        );
    };
    assert_edit_refused(
        "CoSimulation",
        "ModelExchange",
        1,
        "it is for model exchange",
    );
    assert_edit_refused("3.0", "1.0", 1, "FMI 1.0 is not supported");
    assert_edit_refused("Int8", "Binary", 4, "`gear` is binary");
    assert_edit_refused("Int8", "Clock", 4, "`gear` is a clock");
    assert_edit_refused("Int8", "Int7", 4, "<Int7> is not supported");
    assert_edit_refused(r#""2""#, r#""-2""#, 5, "no fit number");
    let huge_array = r#""output"><Dimension start="99999999999"/></Float64>"#;
    assert_edit_refused(r#""output"/>"#, huge_array, 5, "limit of 100000 values");
}

#[test]
fn an_fmu_with_no_step_of_its_own_needs_the_option() {
    assert_refused(
        &fmu_with(&DESCRIPTION.replace("stepSize", "stopTime")),
        &["give `step`"],
    );
}

#[test]
fn options_must_fit_the_model() {
    for (options, message) in [
        ("start: #{ gears: 1 }", "did you mean `gear`?"),
        ("start: #{ gear: 128 }", "signed integer of 8 bits"),
        ("start: #{ gear: [1, 2] }", "1 values, not 2"),
        ("start: #{ speed: 1 }", "cannot be set"),
        (
            r#"vectors: #{ both: ["speed", "gear"] }"#,
            "all inputs or all outputs",
        ),
        ("vectors: #{ none: [] }", "from 1 to 255"),
    ] {
        create_with_options(&fmu_with(DESCRIPTION), options).assert_ends(REFUSED, &[message]);
    }
}
