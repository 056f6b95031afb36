//! Offers each reader of users' files to `fuzz/run`, as a function of any bytes.
//!
//! A reader may refuse its input, but may not panic, hang or run away with memory.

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
use flatsat_formats::xtce::reading::{FileLayout, Lister, PacketReader};
use flatsat_formats::{ch10, oem, sclk, sequence};
use flatsat_kernel as kernel;
use flatsat_mil1750a::Mil1750a;

/// The date for the readers that need one.
const DATE: &str = "2030-001T00:00:00";

/// Gives `bytes` to the reader of that name. A reader that takes a file gets one in `folder`.
pub fn read(reader: &str, bytes: &[u8], folder: &Path) -> Result<()> {
    crate::built_in_files::install();
    let input_file = |extension: &str| write_input(folder, extension, bytes);
    match reader {
        "seqn" | "json" | "seq" => read_sequence(&input_file(reader))?,
        "asm1802" => load(&input_file("asm"), &Cdp1802)?,
        "asm1750" => load(&input_file("asm"), &Mil1750a)?,
        "modules" => {
            let module = input_file("hex");
            load(&module, &Cdp1802).or(load(&module, &Mil1750a))?;
        }
        "ch10" => read_recording(bytes)?,
        "ampcs" => Dictionary::default().read(&input_file("xml"))?,
        "fprime" => Dictionary::default().read(&input_file("json"))?,
        "xtce" => dictionary_and_packets(bytes, folder)?,
        "urdf" => {
            let source = r#"create("multibody", "body", #{ urdf: FILE }); run_for("30 ms");"#;
            script(folder, &input_file("urdf"), source)?;
        }
        "oem" => {
            let ephemeris = oem::Ephemeris::read(&input_file("oem"), DATE.parse()?)?;
            // These are `DATE` itself, and about 69 s later.
            for nanoseconds in [0, 1 << 36] {
                let _ = ephemeris.state(nanoseconds);
            }
        }
        "sclk" => {
            let clock_id = None;
            let clock = sclk::Clock::read(&input_file("tsc"), clock_id)?;
            clock.reading_at(DATE.parse()?)?;
        }
        #[cfg(feature = "fmi")]
        "fmu" => {
            flatsat_formats::fmu::Description::parse(folder, &files::decode_text(bytes))?;
        }
        "dap" => {
            debug::dap::wire::read_message(&mut &*bytes)?;
        }
        "words" => read_option_value(&files::decode_text(bytes))?,
        "checkpoint" => checkpoint(bytes, folder)?,
        _ => panic!("there is no reader `{reader}`"),
    }
    Ok(())
}

fn write_input(folder: &Path, extension: &str, bytes: &[u8]) -> PathBuf {
    let path = folder.join("input").with_extension(extension);
    std::fs::write(&path, bytes).expect("the folder can be written");
    path
}

/// Reads a sequence, and lists it as text and as JSON.
fn read_sequence(path: &Path) -> Result<()> {
    let sequence = sequence::read(path)?;
    let _ = sequence.to_string();
    let _ = serde_json::to_vec(&sequence);
    Ok(())
}

/// A fuzzer would never hit on a valid checksum. So `bytes` are only a checkpoint's contents, and
/// the header and checksum are added here.
fn checkpoint(bytes: &[u8], folder: &Path) -> Result<()> {
    let contents: ciborium::Value =
        ciborium::from_reader(bytes).map_err(|_| Error::new("it is no CBOR"))?;
    let file = write_input(folder, "ckpt", &seal(&contents)?.0);
    let source = r#"restore(FILE); run_for("20 ms"); digest();"#;
    script(folder, &file, source)
}

fn load(path: &Path, architecture: &'static dyn Architecture) -> Result<()> {
    let image = image::read(path, &ImageOptions::new(architecture))?;
    image::encode(&image, architecture, Format::Intel)?;
    Ok(())
}

fn read_recording(bytes: &[u8]) -> Result<()> {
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

/// `bytes` are a file of XTCE, then a zero byte, which no XML has, and then any packets.
fn dictionary_and_packets(bytes: &[u8], folder: &Path) -> Result<()> {
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let dictionary_file = write_input(folder, "xml", parts.next().unwrap_or_default());
    let packets_file = write_input(folder, "pkts", parts.next().unwrap_or_default());

    let xtce = Xtce::read(&dictionary_file)?;
    for command in &xtce.commands {
        let _ = xtce.encode(command, &serde_json::Map::new());
    }
    let lister = Lister::json(&xtce);
    let layout = FileLayout {
        xtce: &xtce,
        root: None,
        prefix: 0,
    };
    let mut reader = PacketReader::open(&packets_file, layout)?;
    let mut listing = Vec::new();
    let apid = 0;
    while let Some(Ok(())) = reader.next(|_, packet| lister.write(&mut listing, apid, packet))? {
        listing.clear();
    }
    Ok(())
}

/// Tries `text` as each type of option's value, and succeeds if it is one of them.
fn read_option_value(text: &str) -> Result<()> {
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

/// Runs a script in which `FILE` stands for the path of `file`.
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

    use flatsat_base::Result;

    /// Gives each file of `fuzz/FOLDER/READER/` to the reader that its folder is named after.
    fn read_each(folder: &str, check: fn(&Path, Result<()>)) {
        let corpus = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("fuzz")
            .join(folder);
        let scratch = tempfile::tempdir().unwrap();
        for entry in walkdir::WalkDir::new(corpus)
            .min_depth(2)
            .into_iter()
            .flatten()
        {
            let file = entry.path();
            let reader = file
                .parent()
                .unwrap()
                .file_name()
                .unwrap()
                .to_string_lossy();
            let bytes = std::fs::read(file).unwrap();
            check(file, super::read(&reader, &bytes, scratch.path()));
        }
    }

    /// The files in `seeds` are valid, and must be read. Those in `found` once made a reader panic
    /// or hang; they may be refused, but must do neither.
    #[test]
    fn the_seeds_are_read_and_what_was_found_does_no_harm() {
        read_each("seeds", |file, outcome| {
            assert!(outcome.is_ok(), "{}: {outcome:?}", file.display());
        });
        read_each("found", |_, _| {});
    }
}
