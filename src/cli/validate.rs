//! `flatsat validate`: flies sequences and prints the verdict.
//!
//! To *fly* a sequence of commands is to run it on an emulated craft under the craft's flight
//! rules. To *supersede* an earlier run's result is to rename it, so that it cannot be taken for
//! this run's.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use flatsat_base::files::guard::{self, Content};
use flatsat_base::time::{Nanos, SECOND, parse_duration, seconds};
use flatsat_base::{Error, Result, refuse};
use flatsat_executive::Environment;
use flatsat_executive::checkpoint::check_destination;
use flatsat_validate::report::Report;
use flatsat_validate::{
    FlightProgress, FlightSpec, PeriodicCheckpoint, SaveOptions, Validation, prepare,
};
use indicatif::{ProgressBar, ProgressStyle};

use super::craft::RunOptions;
use super::flight_options::{FlightOptions, add_shell_commands, declare_inputs};
use super::terminal::Terminal;
use super::{earlier, output};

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
    /// Also write every command, and each change of the variables that the craft logs or its rules
    /// name, in time order
    #[arg(long, value_name = "FILE.csv")]
    events: Option<PathBuf>,
    /// Also write the space packets that the craft sends
    #[arg(long, value_name = "FILE", conflicts_with = "checkpoint_every")]
    telemetry: Option<PathBuf>,
    /// If the verdict is PASS, also write the bytes that were uplinked, and their checksum in
    /// FILE.sha256; not with --jitter
    #[arg(long, value_name = "FILE", conflicts_with = "jitter")]
    uplink: Option<PathBuf>,
    /// Also write a checkpoint of the end, for the next sequence to go on --from
    #[arg(long, value_name = "FILE")]
    save_end: Option<PathBuf>,
    /// Also write the log of all that was done to the craft from outside, which the script function
    /// `replay` repeats
    #[arg(long, value_name = "FILE", conflicts_with = "checkpoint_every")]
    save_inputs: Option<PathBuf>,
    /// Write a checkpoint at this interval of simulated time, 1 s or more, from which the same
    /// command resumes if the run is killed
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    checkpoint_every: Option<Nanos>,
    /// Where that checkpoint is kept until the run ends [default: the first sequence's name with
    /// .ckpt added]
    #[arg(long, value_name = "FILE", requires = "checkpoint_every")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub options: RunOptions,
}

impl Arguments {
    fn spec(&self) -> FlightSpec {
        FlightSpec {
            waivers: self.waive.clone(),
            keeps_events: self.events.is_some(),
            keeps_plots: self.report.is_some(),
            ..self
                .flight
                .spec(&self.craft, &self.sequences, &self.options)
        }
    }

    fn periodic_checkpoint(&self) -> Option<PeriodicCheckpoint> {
        let period = self.checkpoint_every?;
        let file = match (&self.checkpoint, self.sequences.first()) {
            (Some(file), _) => file.clone(),
            (None, Some(sequence)) => sequence.with_added_extension("ckpt"),
            (None, None) => "flight.ckpt".into(),
        };
        Some(PeriodicCheckpoint { file, period })
    }

    fn save_options(&self) -> Result<SaveOptions> {
        let periodic = self.periodic_checkpoint();
        if let Some(PeriodicCheckpoint { file, period }) = &periodic {
            if *period < SECOND {
                refuse!("--checkpoint-every must be at least 1 s");
            }
            if self.options.record.is_some() && file.exists() {
                refuse!(
                    "a recording cannot be resumed: leave out --record, or remove the checkpoint \
                     to start afresh"
                );
            }
        }
        Ok(SaveOptions {
            periodic,
            end: self.save_end.clone(),
            inputs: self.save_inputs.clone(),
        })
    }

    /// Declares the command's files to the guard that keeps outputs from overwriting inputs, and
    /// sets aside any results that an earlier run has left under the outputs' names.
    pub fn declare_files(&self) -> Result<()> {
        let mut errors = Vec::new();
        errors.extend(declare_inputs(&self.spec()).err());
        let results = [&self.report, &self.junit, &self.events, &self.save_inputs];
        errors.extend(guard::claim_all(results.into_iter().flatten()).err());
        if let Some(file) = &self.save_end {
            errors.extend(claim_checkpoint(file).err());
        }
        if let Some(periodic) = self.periodic_checkpoint() {
            errors.extend(claim_checkpoint(&periodic.file).err());
        }
        // An earlier uplink is set aside before any error is returned, so that it cannot be
        // mistaken for the result of this command.
        if let Some(file) = &self.uplink {
            errors.extend(earlier::supersede_uplink(file).err());
        }
        Error::gather(errors)?;

        if let Some(file) = &self.report {
            earlier::supersede_page(file)?;
        }
        if let Some(file) = &self.junit {
            earlier::supersede_junit(file)?;
        }
        if let Some(file) = &self.save_end {
            earlier::supersede_checkpoint(file)?;
        }
        Ok(())
    }

    fn save_results(&self, report: &Report, validation: &Validation) -> Result<()> {
        output::save(self.report.as_deref(), |sink| report.write_html(sink))?;
        output::save(self.junit.as_deref(), |sink| report.write_junit(sink))?;
        output::save(self.events.as_deref(), |sink| report.write_events(sink))?;
        if let Some(file) = &self.uplink {
            if report.verdict.is_pass() {
                validation.save_uplink(file)?;
            } else {
                let file = file.display();
                output::warn(format!(
                    "{file} was not written, as the verdict is not a pass"
                ));
            }
        }
        Ok(())
    }
}

/// Tells the guard that a checkpoint is to be written, and checks that it can be.
pub fn claim_checkpoint(file: &Path) -> Result<()> {
    guard::claim(file, Content::Checkpoint)?;
    check_destination(file)
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    let spec = arguments.spec();
    let save_options = arguments.save_options()?;
    let environment = environment.with_console(Terminal::for_report());
    let mut validation = prepare(&spec, environment, flatsat_debug::register)?;
    if let Some(periodic) = &save_options.periodic {
        guard::allow_rewriting(&periodic.file)?;
    }
    arguments
        .flight
        .set_log_levels(&mut validation.simulation)?;
    if let Some(file) = &arguments.telemetry {
        validation.save_telemetry(file)?;
    }

    let mut report = fly_with_progress_bar(&mut validation, &save_options)?;
    // The report names the craft as it was typed, and not by its script's path.
    report.craft = arguments.craft.display().to_string();
    add_shell_commands(&mut report.violations, &spec);
    output::print_report(&report, arguments.json)?;

    // Only the HTML page shows the command line.
    report.command_line = typed_command_line();
    arguments.save_results(&report, &validation)?;
    Ok(output::exit_status(report.verdict.is_pass()))
}

fn typed_command_line() -> Option<String> {
    let arguments = super::words();
    let words = std::iter::once("flatsat").chain(arguments.iter().map(String::as_str));
    shlex::try_join(words).ok()
}

/// The bar is drawn only if standard error is a terminal.
fn fly_with_progress_bar(validation: &mut Validation, options: &SaveOptions) -> Result<Report> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} s flown, {msg}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style);
    let report = validation.fly_with(options, &mut |progress| show_progress(&bar, progress));
    bar.finish_and_clear();
    report
}

fn show_progress(bar: &ProgressBar, progress: FlightProgress) {
    if bar.is_hidden() {
        return;
    }
    let speed = seconds(progress.flown) / bar.elapsed().as_secs_f64();
    bar.set_message(format!("{speed:.0} times real time"));
    bar.update(|state| {
        state.set_len(progress.expected.max(progress.flown) / SECOND);
        state.set_pos(progress.flown / SECOND);
    });
}
