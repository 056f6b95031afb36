//! FMUs that are refused before any of their code runs. `.ci/fmi` runs real ones.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const DESCRIPTION: &str = r#"<fmiModelDescription fmiVersion="3.0" instantiationToken="t">
<CoSimulation modelIdentifier="m"/><DefaultExperiment stepSize="0.1"/>
<ModelVariables>
<Int8 name="gear" valueReference="1" causality="input" start="0"/>
<Float64 name="x" valueReference="2" causality="output"/>
</ModelVariables></fmiModelDescription>"#;

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// An FMU whose binary is no program.
fn fmu(description: &str) -> Vec<u8> {
    let binary = format!(
        "binaries/{ARCH}-{}/m{DLL_SUFFIX}",
        OS.replace("macos", "darwin")
    );
    zipped(&[("modelDescription.xml", description), (&binary, "text")])
}

#[track_caller]
fn refused(archive: &[u8], options: &str, parts: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("m.fmu");
    std::fs::write(&path, archive).unwrap();
    crate::run(&format!(
        r#"create("fmu", "m", #{{ file: {path:?}, {options} }});"#
    ))
    .ends(2, parts);
}

#[test]
fn a_bad_archive_is_refused_with_its_cause() {
    refused(b"text", "", &["a.rhai:1", "m.fmu", "no ZIP archive"]);
    refused(&zipped(&[("a", "")]), "", &["no modelDescription.xml"]);
    for path in ["../a", "/a", "resources\\..\\..\\a"] {
        refused(&zipped(&[(path, "")]), "", &["leaves the archive's folder"]);
    }
    let foreign = zipped(&[
        ("modelDescription.xml", DESCRIPTION),
        ("binaries/vax-vms/m.exe", ""),
    ]);
    refused(&foreign, "", &["no binary for this host", "vax-vms"]);
    refused(&fmu(DESCRIPTION), "", &["cannot load its binary"]);

    let mut linked = ZipWriter::new(Cursor::new(Vec::new()));
    linked
        .add_symlink("resources", "..", SimpleFileOptions::default())
        .unwrap();
    refused(
        &linked.finish().unwrap().into_inner(),
        "",
        &["`resources` is a link"],
    );
}

#[test]
fn an_archive_is_held_to_the_sizes_that_it_declares() {
    const SIZE_IN_DIRECTORY_ENTRY: usize = 24;
    for (size, cause) in [
        (u32::MAX - 1, "limit of 1024 MiB"),
        (65 << 20, "limit of 64 MiB"),
        (9, "cannot unpack"),
    ] {
        let mut archive = fmu(DESCRIPTION);
        let entry = archive
            .windows(4)
            .position(|bytes| bytes == b"PK\x01\x02")
            .unwrap();
        archive[entry + SIZE_IN_DIRECTORY_ENTRY..][..4].copy_from_slice(&size.to_le_bytes());
        refused(&archive, "", &[cause]);
    }
}

#[test]
fn a_bad_description_is_refused_by_line() {
    let huge = r#""output"><Dimension start="99999999999"/></Float64>"#;
    for (old, new, line, cause) in [
        (
            "CoSimulation",
            "ModelExchange",
            1,
            "it is for model exchange",
        ),
        ("3.0", "1.0", 1, "FMI 1.0 is not supported"),
        ("Int8", "Binary", 4, "`gear` is binary"),
        ("Int8", "Clock", 4, "`gear` is a clock"),
        ("Int8", "Int7", 4, "<Int7> is not supported"),
        (r#""2""#, r#""-2""#, 5, "no fit number"),
        (r#""output"/>"#, huge, 5, "limit of 100000 values"),
    ] {
        refused(
            &fmu(&DESCRIPTION.replace(old, new)),
            "",
            &[&format!("modelDescription.xml:{line}"), cause],
        );
    }
    refused(
        &fmu(&DESCRIPTION.replace("stepSize", "stopTime")),
        "",
        &["give `step`"],
    );
}

#[test]
fn options_must_fit_the_model() {
    for (options, cause) in [
        ("start: #{ gears: 1 }", "did you mean `gear`?"),
        ("start: #{ gear: 128 }", "signed integer of 8 bits"),
        ("start: #{ gear: [1, 2] }", "1 values, not 2"),
        ("start: #{ x: 1 }", "cannot be set"),
        (
            r#"vectors: #{ both: ["x", "gear"] }"#,
            "all inputs or all outputs",
        ),
        ("vectors: #{ none: [] }", "from 1 to 255"),
    ] {
        refused(&fmu(DESCRIPTION), options, &[cause]);
    }
}
