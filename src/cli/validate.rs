//! `flatsat validate`: flies sequences and prints the verdict.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};

use super::craft::RunOptions;
use super::subject::{FlightOptions, Subject};
use super::terminal::Terminal;
use super::{earlier, output};
use flatsat_base::files::guard::{self, Content};
use flatsat_base::refuse;
use flatsat_base::time::{Nanos, SECOND, parse_duration, seconds};
use flatsat_base::{Error, Result};
use flatsat_debug as debug;
use flatsat_executive::Environment;
use flatsat_executive::checkpoint::check_destination;
use flatsat_formats::text::printable_lines;
use flatsat_validate::{Keeping, Request, prepare};

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in craft such as `galileo`, a script, or a folder with a craft.rhai
    craft: PathBuf,
    /// Sequences to fly at once: SeqN, SeqJSON (.json) or F Prime (.seq)
    #[arg(required_unless_present = "duration")]
    sequences: Vec<PathBuf>,
    #[command(flatten)]
    flight: FlightOptions,
    /// A TOML file of waivers, each of which accepts one violation
    #[arg(long, value_name = "FILE")]
    waive: Vec<PathBuf>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the report as a page with a timeline, which needs no other file
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write every command and change of device state, in time order
    #[arg(long, value_name = "FILE.csv")]
    events: Option<PathBuf>,
    /// Also write the space packets that the craft sends
    #[arg(long, value_name = "FILE", conflicts_with = "checkpoint_every")]
    telemetry: Option<PathBuf>,
    /// On a pass, also write the bytes that were uplinked, and their checksum in FILE.sha256
    #[arg(long, value_name = "FILE", conflicts_with = "jitter")]
    uplink: Option<PathBuf>,
    /// Also write a checkpoint of the end, for the next sequence to go on --from
    #[arg(long, value_name = "FILE")]
    save_end: Option<PathBuf>,
    /// Also write the log of all that was done to the craft from outside, which `replay` repeats
    #[arg(long, value_name = "FILE", conflicts_with = "checkpoint_every")]
    save_inputs: Option<PathBuf>,
    /// Write a checkpoint after each so much flight, from which the same command resumes if the run is killed
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    checkpoint_every: Option<Nanos>,
    /// Where that checkpoint is kept until the run ends [default: the first sequence's name with .ckpt added]
    #[arg(long, value_name = "FILE", requires = "checkpoint_every")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub options: RunOptions,
}

impl Arguments {
    /// The checkpoint from which a killed run resumes.
    fn progress_file(&self) -> Option<PathBuf> {
        let usual = || {
            self.sequences
                .first()
                .map_or("flight".into(), PathBuf::clone)
                .with_added_extension("ckpt")
        };
        self.checkpoint_every
            .map(|_| self.checkpoint.clone().unwrap_or_else(usual))
    }

    fn keeping(&self) -> Result<Keeping> {
        if self.checkpoint_every.is_some_and(|every| every < SECOND) {
            refuse!("--checkpoint-every must be at least 1 s");
        }
        let progress = self.progress_file().zip(self.checkpoint_every);
        Ok(Keeping {
            progress,
            end: self.save_end.clone(),
            inputs: self.save_inputs.clone(),
        })
    }

    /// Tells the guard of the command's files, and sets aside what an earlier run has left under their names.
    pub fn declare_files(&self) -> Result<()> {
        let mut outcomes = vec![self.flight.note_inputs(Some(&self.craft), &self.sequences)];
        outcomes.extend(self.waive.iter().map(|file| guard::note_input(file)));
        outcomes.push(guard::claim_all(
            [&self.report, &self.junit, &self.events, &self.save_inputs]
                .into_iter()
                .flatten(),
        ));
        for file in self.save_end.iter().chain(&self.progress_file()) {
            outcomes.push(
                guard::claim(file, Content::Checkpoint).and_then(|()| check_destination(file)),
            );
        }
        // Even a command that is refused must leave no earlier uplink.
        outcomes.extend(self.uplink.as_deref().map(earlier::supersede_uplink));
        Error::gather(outcomes.into_iter().filter_map(Result::err))?;
        self.report
            .as_deref()
            .map_or(Ok(()), earlier::supersede_page)?;
        self.junit
            .as_deref()
            .map_or(Ok(()), earlier::supersede_junit)?;
        self.save_end
            .as_deref()
            .map_or(Ok(()), earlier::supersede_checkpoint)
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let Arguments {
        craft,
        sequences,
        flight,
        options,
        ..
    } = arguments;
    let (waivers, events, page) = (
        arguments.waive.clone(),
        arguments.events.is_some(),
        arguments.report.is_some(),
    );
    let (request, keeping) = (
        Request {
            waivers,
            events,
            page,
            ..flight.request(craft, sequences, options)?
        },
        arguments.keeping()?,
    );
    let Arguments {
        report: page,
        telemetry,
        uplink,
        ..
    } = arguments;
    let progress_file = arguments.progress_file();
    if options.record.is_some() && progress_file.as_deref().is_some_and(Path::exists) {
        refuse!(
            "a recording cannot be resumed: leave out --record, or remove the checkpoint to start afresh"
        );
    }

    let mut validation = prepare(
        &request,
        environment.with_console(Terminal::for_report()),
        debug::register,
    )?;
    progress_file
        .as_deref()
        .map_or(Ok(()), guard::allow_rewriting)?;
    flight.set_log_levels(&mut validation.simulation)?;
    telemetry
        .iter()
        .try_for_each(|file| validation.save_telemetry(file))?;
    let bar = progress_bar();
    let report = validation.fly(&keeping, &mut |flown, expected| {
        show_progress(&bar, flown, expected)
    });
    bar.finish_and_clear();
    let mut report = report?;
    report.craft = craft.display().to_string();
    let subject = Subject {
        sequences: sequences.clone(),
        fly: false,
        flight: flight.clone(),
        options: options.clone(),
    };
    report
        .violations
        .iter_mut()
        .for_each(|it| it.shell = subject.shell_command(craft, it.start.0 + 1));

    if arguments.json {
        output::print_json(&report)
    } else {
        output::print(&printable_lines(&report.to_string()))
    }?;
    let words = super::words();
    report.command_line = shlex::try_join(
        ["flatsat"]
            .into_iter()
            .chain(words.iter().map(String::as_str)),
    )
    .ok();
    output::save(page.as_deref(), |sink| report.write_html(sink))?;
    output::save(arguments.junit.as_deref(), |sink| report.write_junit(sink))?;
    output::save(arguments.events.as_deref(), |sink| {
        report.write_events(sink)
    })?;
    match uplink {
        Some(file) if report.verdict.is_pass() => validation.save_uplink(file)?,
        Some(file) => output::warn(format_args!(
            "{} was not written, as the verdict is not a pass",
            file.display()
        )),
        None => {}
    }
    Ok(if report.verdict.is_pass() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

/// It draws itself only where standard error is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s flown, {msg}, {eta} left");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

fn show_progress(bar: &ProgressBar, flown: Nanos, expected: Nanos) {
    if !bar.is_hidden() {
        bar.set_message(format!(
            "{:.0} times real time",
            seconds(flown) / bar.elapsed().as_secs_f64()
        ));
        bar.update(|state| {
            state.set_len(expected.max(flown) / SECOND);
            state.set_pos(flown / SECOND);
        });
    }
}
