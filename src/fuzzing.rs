//! Each reader of users' files, as a function of any bytes, for `fuzz/run`. None may panic, hang or run away with memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use flatsat_base::time::{Period, parse_duration, parse_time};
use flatsat_base::{Error, Result, files};
use flatsat_cdp1802::Cdp1802;
use flatsat_cpu_common::Architecture;
use flatsat_debug as debug;
use flatsat_executive::{Console, Environment, Notice, Settings, checkpoint::seal};
use flatsat_formats::date::Date;
use flatsat_formats::dictionary::Dictionary;
use flatsat_formats::image::{self, Format, ImageOptions};
use flatsat_formats::xtce::Xtce;
use flatsat_formats::xtce::reading::{self, Lister, Reading};
use flatsat_formats::{ch10, oem, sclk, sequence, urdf};
use flatsat_kernel as kernel;
use flatsat_mil1750a::Mil1750a;

/// Gives `bytes` to the reader of that name. Those that take a file get it in `folder`.
pub fn read(reader: &str, bytes: &[u8], folder: &Path) -> Result<()> {
    crate::built_in_files::install();
    let file = |name: &str, bytes: &[u8]| -> PathBuf {
        let path = folder.join(name);
        std::fs::write(&path, bytes)
            .map(|()| path)
            .expect("the folder can be written")
    };
    let own = |extension: &str| file(&format!("input.{extension}"), bytes);
    let date: Date = "2030-001T00:00:00".parse()?;
    match reader {
        "seqn" | "json" | "seq" => {
            sequence::read(&own(reader)).map(|it| drop((it.to_string(), serde_json::to_vec(&it))))
        }
        "asm1802" => load(&own("asm"), &Cdp1802),
        "asm1750" => load(&own("asm"), &Mil1750a),
        "modules" => load(&own("hex"), &Cdp1802).or(load(&own("hex"), &Mil1750a)),
        "ch10" => recording(bytes),
        "ampcs" => Dictionary::default().read(&own("xml")),
        "fprime" => Dictionary::default().read(&own("json")),
        "xtce" => {
            // Packets follow the dictionary, after a byte that no XML has.
            let (xml, packets) = bytes.split_at(
                bytes
                    .iter()
                    .position(|&byte| byte == 0)
                    .unwrap_or(bytes.len()),
            );
            telemetry(
                &Xtce::read(&file("input.xml", xml))?,
                &file("input.pkts", packets.get(1..).unwrap_or_default()),
            )
        }
        "urdf" => script(
            folder,
            &own("urdf"),
            r#"create("multibody", "body", #{ urdf: FILE }); run_for("30 ms");"#,
        )
        .and(urdf::read(&own("urdf")).map(drop)),
        "oem" => oem::Ephemeris::read(&own("oem"), date)
            .map(|it| _ = [0, 1 << 36].map(|time| it.state(time))),
        "sclk" => sclk::Clock::read(&own("tsc"), None)?
            .reading_at(date)
            .map(drop),
        #[cfg(feature = "fmi")]
        "fmu" => flatsat_formats::fmu::Description::parse(folder, &files::decode(bytes)).map(drop),
        "dap" => debug::dap::wire::read_message(&mut &*bytes).map(drop),
        "words" => words(&files::decode(bytes)),
        "checkpoint" => {
            // No fuzzer finds a checksum, so the input is what the file's envelope holds.
            let contents: ciborium::Value =
                ciborium::from_reader(bytes).map_err(|_| Error::new("it is no CBOR"))?;
            script(
                folder,
                &file("input.ckpt", &seal(&contents)?.0),
                r#"restore(FILE); run_for("20 ms"); digest();"#,
            )
        }
        _ => panic!("there is no reader `{reader}`"),
    }
}

fn load(path: &Path, architecture: &'static dyn Architecture) -> Result<()> {
    let image = image::read(path, &ImageOptions::new(architecture))?;
    image::encode(&image, architecture, Format::Intel)?;
    Ok(())
}

fn recording(bytes: &[u8]) -> Result<()> {
    let mut reader = ch10::Reader::new(bytes);
    while let Some(item) = reader
        .read()
        .map_err(|cause| Error::new(cause.to_string()))?
    {
        if let ch10::Item::Message(message, _) = item {
            drop(message.to_string());
        }
    }
    Ok(())
}

fn telemetry(xtce: &Xtce, packets: &Path) -> Result<()> {
    for command in &xtce.commands {
        drop(xtce.encode(command, &serde_json::Map::new()));
    }
    let lister = Lister::new(xtce, true);
    let mut reading = Reading::open(
        packets,
        reading::Format {
            xtce,
            root: None,
            prefix: 0,
        },
    )?;
    while reading
        .next(|_, packet| lister.write(&mut Vec::new(), 0, packet))?
        .is_some()
    {}
    Ok(())
}

/// What is typed as an option's value.
fn words(text: &str) -> Result<()> {
    let outcomes = [
        text.parse::<Date>().map(|date| drop(date.to_string())),
        text.parse::<flatsat_validate::Jitter>().map(drop),
        Period::parse(text).map(drop),
        parse_duration(text).map(drop),
        parse_time(text).map(drop),
    ];
    outcomes.into_iter().reduce(Result::or).unwrap_or(Ok(()))
}

struct Silent;

impl Console for Silent {
    fn print(&self, _: &str) {}

    fn notice(&self, _: Notice) {}
}

fn script(folder: &Path, file: &Path, source: &str) -> Result<()> {
    let machine = kernel::Settings {
        threads: 1,
        ..kernel::Settings::default()
    };
    let mut simulation = debug::testbed(Settings {
        machine,
        parameters: [].into(),
        environment: Environment::new(Arc::new(Silent)),
    })
    .simulation;
    simulation.run_source(
        &folder.join("input.rhai"),
        &source.replace("FILE", &format!("{file:?}")),
    )
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    /// `fuzz/seeds/READER` has sound files, and `fuzz/found/READER` those that once made it fail.
    #[test]
    fn the_seeds_are_read_and_what_was_found_does_no_harm() {
        let (fuzz, scratch) = (
            Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz"),
            tempfile::tempdir().unwrap(),
        );
        for (folder, is_sound) in [("seeds", true), ("found", false)] {
            for file in walkdir::WalkDir::new(fuzz.join(folder))
                .min_depth(2)
                .into_iter()
                .flatten()
            {
                let reader = file
                    .path()
                    .parent()
                    .and_then(Path::file_name)
                    .unwrap()
                    .to_string_lossy();
                let outcome = super::read(
                    &reader,
                    &std::fs::read(file.path()).unwrap(),
                    scratch.path(),
                );
                assert!(
                    outcome.is_ok() || !is_sound,
                    "{}: {outcome:?}",
                    file.path().display()
                );
            }
        }
    }
}
