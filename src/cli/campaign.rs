//! `flatsat campaign`: flies a campaign here or on a cluster, sums it up, or repeats one of its runs.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};

use super::craft::{EngineOptions, setting};
use super::output;
use super::subject::Subject;
use super::terminal::Terminal;
use flatsat_base::refuse;
use flatsat_base::{Error, Result};
use flatsat_campaign::pool::Shard;
use flatsat_campaign::slurm::Job;
use flatsat_campaign::store::{SUMMARY_PAGE, Store};
use flatsat_campaign::summary::Summary;
use flatsat_campaign::{Campaign, MAX_RUNS, Options, Verdict};
use flatsat_executive::Environment;
use flatsat_formats::text::printable_lines;

/// Below Slurm's usual limit of an array's size.
const USUAL_TASKS: u64 = 32;

#[derive(clap::Args)]
pub struct Arguments {
    /// A script that calls `campaign`
    #[arg(required_unless_present = "read")]
    file: Option<PathBuf>,
    /// Only print the summary of a folder of results, whatever campaign and release they are from
    #[arg(long, value_name = "DIR", conflicts_with_all = ["file", "out"], group = "way")]
    read: Option<PathBuf>,
    /// The folder of results, from which an unfinished campaign resumes [default: the file's name with .results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many runs to make, in place of the file's count
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// The campaign's seed, in place of the file's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Set a parameter that the campaign's script reads
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    parameters: Vec<(String, String)>,
    /// Print the summary, or the run that is replayed, as one JSON object
    #[arg(long)]
    json: bool,
    /// Shrink no failing run for the summary
    #[arg(long)]
    no_shrink: bool,
    /// Fly each run from its start, and not from a checkpoint that it shares; it changes speed only
    #[arg(long)]
    no_sharing: bool,
    #[command(flatten)]
    pub engine: EngineOptions,
    /// Fly only every Nth run, from the Ith, and make no summary; I counts from 0
    #[arg(long, value_name = "I/N", group = "way", help_heading = "On a cluster")]
    shard: Option<Shard>,
    /// Fly nothing, but take in the results of any other folders, and make the summary
    #[arg(long, value_name = "DIR", num_args = 0.., group = "way", help_heading = "On a cluster")]
    merge: Option<Vec<PathBuf>>,
    #[command(flatten)]
    slurm: SlurmOptions,
    #[command(flatten)]
    replay: ReplayOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "On a cluster")]
struct SlurmOptions {
    /// Submit it as a Slurm job array, follow it, and make the summary. The nodes must see these files at the same paths
    #[arg(long, group = "way")]
    slurm: bool,
    /// Tasks in the array, each with --threads cores, or with one [default: up to 32]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    tasks: Option<u64>,
    /// How often a task that fails or is cancelled is submitted again
    #[arg(long, value_name = "N", default_value_t = 2, requires = "slurm")]
    retries: u8,
    /// Slurm's partition
    #[arg(long, value_name = "NAME", requires = "slurm")]
    partition: Option<String>,
    /// Slurm's time limit for each task, as `sbatch` takes it
    #[arg(long, value_name = "TIME", requires = "slurm")]
    time: Option<String>,
    /// Slurm's account
    #[arg(long, value_name = "NAME", requires = "slurm")]
    account: Option<String>,
    /// Any other option of `sbatch`, such as --sbatch=--mem=1G
    #[arg(
        long,
        value_name = "OPTION",
        allow_hyphen_values = true,
        requires = "slurm"
    )]
    sbatch: Vec<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Repeating a run")]
struct ReplayOptions {
    /// Fly this run again, check it against its result, and print its report
    #[arg(long, value_name = "N", group = "way")]
    replay: Option<u64>,
    /// Then keep only the fewest faults that still break this rule [default: the first that it broke]
    #[arg(long, value_name = "RULE", num_args = 0..=1, default_missing_value = "", requires = "replay")]
    shrink: Option<String>,
    /// Then open the shell at that violation
    #[arg(long, requires = "replay", conflicts_with = "console")]
    shell: bool,
    /// Then serve the console at that violation
    #[arg(long, requires = "replay")]
    console: bool,
}

fn absolute(path: &Path) -> Result<PathBuf> {
    path.canonicalize()
        .or_else(|_| std::path::absolute(path))
        .map_err(|cause| Error::new(format!("{}: {cause}", path.display())))
}

fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs{msg}, {eta} left");
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

impl Arguments {
    fn file(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(""))
    }

    fn show(&self, summary: &Summary) -> Result<ExitCode> {
        if self.json {
            output::print_json(summary)
        } else {
            output::print(&printable_lines(&summary.to_string()))
        }?;
        Ok(if summary.has_passed() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }

    fn out(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| {
            Path::new(self.file().file_name().unwrap_or_default()).with_extension("results")
        })
    }

    /// The options that make the campaign what it is.
    fn defining_words(&self) -> Vec<String> {
        let parameters = self
            .parameters
            .iter()
            .map(|(name, value)| format!("--set={name}={value}"));
        parameters
            .chain(self.seed.map(|seed| format!("--seed={seed}")))
            .collect()
    }

    fn fly_here(&self, campaign: &Campaign, store: &mut Store, shard: Shard) -> Result<()> {
        let (all, missing) = (
            shard.runs(campaign.runs).count(),
            shard
                .runs(campaign.runs)
                .filter(|&it| !store.has(it))
                .count(),
        );
        if missing < all {
            output::log(format_args!(
                "{} of {all} runs are in {} already",
                all - missing,
                self.out().display()
            ));
        }
        let (bar, failures, began) = (
            progress_bar(missing as u64),
            AtomicU64::new(0),
            Instant::now(),
        );
        let flown = campaign.fly_missing(store, shard, |record| {
            if record.verdict != Verdict::Pass && !record.not_judged {
                bar.set_message(format!(
                    ", {} not passed",
                    failures.fetch_add(1, Ordering::Relaxed) + 1
                ));
            }
            bar.inc(1);
        });
        bar.finish_and_clear();
        if let (count @ 1.., seconds) = (bar.position(), began.elapsed().as_secs_f64()) {
            let each =
                seconds * self.engine.machine().threads.min(count as usize) as f64 / count as f64;
            output::log(format_args!(
                "flew {count} runs in {seconds:.1} s: {each:.3} s of one thread for each"
            ));
        }
        flown.map_err(|error| {
            if error.is_finding() {
                error.about("the same command resumes the campaign")
            } else {
                error
            }
        })
    }

    fn fly_on_slurm(&self, campaign: &Campaign, store: &mut Store) -> Result<()> {
        let SlurmOptions {
            tasks,
            retries,
            partition,
            time,
            account,
            sbatch,
            ..
        } = &self.slurm;
        let program = std::env::current_exe()
            .map_err(|cause| Error::new(format!("cannot find this program: {cause}")))?;
        let [program, file, out] =
            [&program, &absolute(self.file())?, &store.folder].map(|it| it.display().to_string());
        let threads = self.engine.threads.unwrap_or(1);
        let mut command = vec![
            program,
            "campaign".into(),
            file,
            format!("--out={out}"),
            format!("--runs={}", campaign.runs),
        ];
        command.extend(
            self.defining_words()
                .into_iter()
                .chain([format!("--threads={threads}")])
                .chain(self.engine.word()),
        );
        command.extend(self.no_sharing.then(|| "--no-sharing".into()));
        let named = [
            ("partition", partition),
            ("time", time),
            ("account", account),
        ];
        let named = named
            .into_iter()
            .filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
        let options = named
            .chain([format!("--cpus-per-task={threads}")])
            .chain(sbatch.clone())
            .collect();
        let job = Job {
            command,
            options,
            tasks: tasks.unwrap_or(USUAL_TASKS).min(campaign.runs),
            retries: (*retries).into(),
        };
        let bar = progress_bar(campaign.runs);
        let count = |store: &Store| {
            bar.set_position((0..campaign.runs).filter(|&run| store.has(run)).count() as u64)
        };
        let flown = campaign.fly_on_slurm(store, &job, &count);
        bar.finish_and_clear();
        flown
    }

    fn sum_up(&self, campaign: &Campaign, store: &mut Store) -> Result<ExitCode> {
        store.mend()?;
        if store.extent() > campaign.runs {
            output::warn(format_args!(
                "the summary leaves out the folder's later runs; --runs {} has them",
                store.extent()
            ));
        }
        let out = self
            .out
            .iter()
            .flat_map(|out| ["--out".into(), out.display().to_string()]);
        let words = Vec::from_iter(
            [self.file().display().to_string()]
                .into_iter()
                .chain(self.defining_words())
                .chain(out),
        );
        let name = shlex::try_join(words.iter().map(|it| &**it)).unwrap_or_default();
        let summary = Summary::new(
            store,
            campaign.runs,
            name,
            (!self.no_shrink).then_some(campaign),
        )?;
        summary.save(campaign, store)?;
        output::log(format_args!(
            "the summary is also in {}",
            self.out().join(SUMMARY_PAGE).display()
        ));
        self.show(&summary)
    }

    fn replay(
        &self,
        campaign: &mut Campaign,
        run: u64,
        environment: &Environment,
    ) -> Result<ExitCode> {
        let (
            ReplayOptions {
                shrink,
                shell,
                console,
                ..
            },
            out,
        ) = (&self.replay, self.out());
        let has_results = self.out.is_some() || Store::exists(&out);
        let (mut record, mut report) = campaign.replay(run, has_results.then_some(&out))?;
        let rule = shrink
            .clone()
            .filter(|rule| !rule.is_empty())
            .or(record.findings().next().map(String::from));
        if shrink.is_some() {
            let Some(rule) = rule
                .as_ref()
                .filter(|&rule| record.findings().any(|finding| finding == rule))
            else {
                refuse!(
                    "run {run} does not break {}, so it cannot be shrunk",
                    rule.as_deref().unwrap_or("any rule")
                )
            };
            let shrunk = campaign.shrink(&record, rule)?;
            output::log(printable_lines(&format!("to break {rule}, {shrunk}")));
            (record, report) = campaign.fly(run, shrunk.record.inputs)?;
        }
        let request = campaign.request(&record.inputs);
        let (subject, mut at) = (Subject::of(&request), 0);
        for violation in report
            .iter_mut()
            .flat_map(|report| &mut report.violations)
            .rev()
        {
            violation.shell = subject.shell_command(&request.craft, violation.start.0 + 1);
            at = if Some(&violation.rule) == rule.as_ref() && violation.waiver.is_none() {
                violation.start.0 + 1
            } else {
                at
            };
        }
        match (&report, &record.stopped) {
            _ if self.json => output::print_json(&record)?,
            (Some(report), _) => output::print(&printable_lines(&report.to_string()))?,
            (None, cause) => output::log(printable_lines(&format!(
                "{}: {}",
                record.verdict.name(),
                cause.as_deref().unwrap_or_default()
            ))),
        }
        if *shell || *console {
            super::run_words(
                &subject.words(if *shell { "shell" } else { "serve" }, &request.craft, at),
                environment,
            )?;
        }
        Ok(if record.verdict == Verdict::Pass {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    if let Some(folder) = &arguments.read {
        let (store, file) = Store::inspect(folder)?;
        if store.has_weaker_verdicts() {
            output::warn(
                "an earlier release judged these runs, and passed some that would now fail or be incomplete",
            );
        }
        let runs = arguments.runs.unwrap_or(store.extent());
        return arguments.show(&Summary::new(
            &store,
            runs,
            file.display().to_string(),
            None,
        )?);
    }
    let machine = arguments.engine.machine();
    let options = Options {
        runs: arguments.runs,
        seed: arguments.seed,
        parameters: arguments.parameters.iter().cloned().collect(),
        engine: machine.engine,
        threads: machine.threads,
        shares: !arguments.no_sharing,
        environment: Environment {
            recordings: None,
            ..environment.with_console(Terminal::for_log())
        },
    };
    let mut campaign = Campaign::open(&absolute(arguments.file())?, options)?;
    if let Some(run) = arguments.replay.replay {
        return arguments.replay(&mut campaign, run, environment);
    }
    let others = arguments
        .merge
        .iter()
        .flatten()
        .map(|folder| Store::open(folder, &campaign))
        .collect::<Result<Vec<_>>>()?;
    let out = absolute(&arguments.out())?;
    if arguments.merge.is_some() && arguments.runs.is_none() {
        let own = Store::exists(&out)
            .then(|| Store::open(&out, &campaign))
            .transpose()?;
        campaign.runs = others
            .iter()
            .chain(&own)
            .map(Store::extent)
            .max()
            .unwrap_or(campaign.runs);
    }
    let mut store = Store::create(&out, &campaign)?;
    match (arguments.shard, &arguments.merge) {
        (Some(shard), _) => {
            return arguments
                .fly_here(&campaign, &mut store, shard)
                .map(|()| ExitCode::SUCCESS);
        }
        (_, Some(_)) => others.iter().try_for_each(|other| store.merge(other))?,
        _ if arguments.slurm.slurm => arguments.fly_on_slurm(&campaign, &mut store)?,
        _ => arguments.fly_here(&campaign, &mut store, Shard::WHOLE)?,
    }
    arguments.sum_up(&campaign, &mut store)
}
