//! `flatsat campaign`: flies a campaign here or on a cluster, sums it up, or repeats one of its
//! runs.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A *shard* is the share of the runs that one process flies. The *store* is the folder of results.
//! To *shrink* a run is to find the least of its injected faults and varied values that still break
//! the same rule.

mod replay;
mod slurm;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use flatsat_base::{Error, Result};
use flatsat_campaign::{Campaign, MAX_RUNS, Options, SUMMARY_PAGE, Shard, Store, Summary, Verdict};
use flatsat_executive::Environment;
use indicatif::{ProgressBar, ProgressStyle};

use self::replay::ReplayOptions;
use self::slurm::SlurmOptions;
use super::craft::{EngineOptions, setting};
use super::output;
use super::terminal::Terminal;

// The options in the group `way` exclude each other.
#[derive(clap::Args)]
pub struct Arguments {
    /// A script that calls `campaign`
    #[arg(required_unless_present = "read")]
    file: Option<PathBuf>,
    /// Only print the summary of a folder of results, whatever campaign and release they are from
    #[arg(long, value_name = "DIR", conflicts_with_all = ["file", "out"], group = "way")]
    read: Option<PathBuf>,
    /// The folder of results, from which an unfinished campaign resumes [default: the file's name
    /// with .results]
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
    /// Do not search for the fewest faults and the least values that make each failing run fail
    #[arg(long)]
    no_shrink: bool,
    /// Fly each run from its start, and not from a checkpoint of the beginning that runs have in
    /// common; it changes speed only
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

pub fn run(arguments: &Arguments, environment: &Environment) -> Result<ExitCode> {
    if let Some(folder) = &arguments.read {
        return arguments.summarize_folder(folder);
    }
    let mut campaign = arguments.open_campaign(environment)?;
    if let Some(run) = arguments.replay.replay {
        return arguments.replay_run(&mut campaign, run, environment);
    }

    let folder = absolute(&arguments.results_folder())?;
    if let Some(other_folders) = &arguments.merge {
        let mut store = arguments.merge_results(&mut campaign, &folder, other_folders)?;
        return arguments.summarize(&campaign, &mut store);
    }
    let mut store = Store::create(&folder, &campaign)?;
    if let Some(shard) = arguments.shard {
        arguments.fly_here(&campaign, &mut store, shard)?;
        return Ok(ExitCode::SUCCESS);
    }
    if arguments.slurm.slurm {
        arguments.fly_on_slurm(&campaign, &mut store)?;
    } else {
        arguments.fly_here(&campaign, &mut store, Shard::WHOLE)?;
    }
    arguments.summarize(&campaign, &mut store)
}

/// The environment for the flights of a campaign or a suite. They would overwrite each other's
/// recordings, so they may make none.
pub fn environment_of_many_flights(environment: &Environment) -> Environment {
    Environment {
        recordings: None,
        ..environment.with_console(Terminal::for_log())
    }
}

/// Makes a path absolute, whether or not it exists.
fn absolute(path: &Path) -> Result<PathBuf> {
    let absolute = path.canonicalize().or_else(|_| std::path::absolute(path));
    absolute.map_err(|cause| Error::new(format!("{}: {cause}", path.display())))
}

fn progress_bar(runs: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs{msg}, {eta} left");
    ProgressBar::new(runs).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

impl Arguments {
    /// The campaign's file. Only `--read` has none.
    fn file(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(""))
    }

    fn results_folder(&self) -> PathBuf {
        if let Some(folder) = &self.out {
            return folder.clone();
        }
        let file_name = self.file().file_name().unwrap_or_default();
        Path::new(file_name).with_extension("results")
    }

    /// The options that change what the campaign flies, `--set` and `--seed`. A command that
    /// replays a run or flies a shard must repeat them.
    fn defining_options(&self) -> Vec<String> {
        let mut words = Vec::new();
        for (name, value) in &self.parameters {
            words.push(format!("--set={name}={value}"));
        }
        if let Some(seed) = self.seed {
            words.push(format!("--seed={seed}"));
        }
        words
    }

    fn open_campaign(&self, environment: &Environment) -> Result<Campaign> {
        let options = Options {
            runs: self.runs,
            seed: self.seed,
            parameters: self.parameters.iter().cloned().collect(),
            engine: self.engine.engine(),
            threads: self.engine.thread_count(),
            shares_checkpoints: !self.no_sharing,
            environment: environment_of_many_flights(environment),
        };
        Campaign::open(&absolute(self.file())?, options)
    }

    /// Takes the results of other folders into `folder`. Unless `--runs` is given, the campaign
    /// then has as many runs as the largest folder.
    fn merge_results(
        &self,
        campaign: &mut Campaign,
        folder: &Path,
        other_folders: &[PathBuf],
    ) -> Result<Store> {
        let mut other_stores = Vec::new();
        for other_folder in other_folders {
            other_stores.push(Store::open(other_folder, campaign)?);
        }
        if self.runs.is_none() {
            let mut run_counts: Vec<u64> = other_stores.iter().map(Store::run_count).collect();
            if Store::exists(folder) {
                run_counts.push(Store::open(folder, campaign)?.run_count());
            }
            campaign.runs = run_counts.into_iter().max().unwrap_or(campaign.runs);
        }
        let mut store = Store::create(folder, campaign)?;
        for other_store in &other_stores {
            store.merge(other_store)?;
        }
        Ok(store)
    }

    fn fly_here(&self, campaign: &Campaign, store: &mut Store, shard: Shard) -> Result<()> {
        let total = shard.runs(campaign.runs).count();
        let stored = shard
            .runs(campaign.runs)
            .filter(|&run| store.has(run))
            .count();
        if stored > 0 {
            let folder = self.results_folder();
            output::log(format!(
                "{stored} of {total} runs are in {} already",
                folder.display()
            ));
        }

        let bar = progress_bar((total - stored) as u64);
        let failure_count = AtomicU64::new(0);
        let start = Instant::now();
        let outcome = campaign.fly_missing(store, shard, |record| {
            // A run is not judged if it is incomplete only because a fault was due after its end.
            if record.verdict != Verdict::Pass && !record.not_judged {
                let count = failure_count.fetch_add(1, Ordering::Relaxed) + 1;
                bar.set_message(format!(", {count} not passed"));
            }
            bar.inc(1);
        });
        bar.finish_and_clear();
        self.log_speed(bar.position(), start.elapsed().as_secs_f64());

        match outcome {
            // A finding is any error but a mistake in the input. An interruption is one.
            Err(error) if error.is_finding() => {
                Err(error.about("the same command resumes the campaign"))
            }
            outcome => outcome,
        }
    }

    fn log_speed(&self, runs: u64, seconds: f64) {
        if runs == 0 {
            return;
        }
        let busy_threads = self.engine.thread_count().min(runs as usize);
        let each = seconds * busy_threads as f64 / runs as f64;
        output::log(format!(
            "flew {runs} runs in {seconds:.1} s: {each:.3} s of one thread for each"
        ));
    }

    /// Makes the summary, saves it beside the results, and prints it.
    fn summarize(&self, campaign: &Campaign, store: &mut Store) -> Result<ExitCode> {
        store.repair_unfinished_lines()?;
        let stored_runs = store.run_count();
        if stored_runs > campaign.runs {
            output::warn(format!(
                "the summary leaves out the folder's later runs; --runs {stored_runs} has them"
            ));
        }
        let campaign_to_shrink = if self.no_shrink { None } else { Some(campaign) };
        let summary = Summary::new(
            store,
            campaign.runs,
            self.arguments_for_replay(),
            campaign_to_shrink,
        )?;
        summary.save(campaign, store)?;
        let page = self.results_folder().join(SUMMARY_PAGE);
        output::log(format!("the summary is also in {}", page.display()));
        self.print_summary(&summary)
    }

    /// What names this campaign and its results on a command line.
    fn arguments_for_replay(&self) -> String {
        let mut words = vec![self.file().display().to_string()];
        words.extend(self.defining_options());
        if let Some(folder) = &self.out {
            words.extend(["--out".into(), folder.display().to_string()]);
        }
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    /// Prints the summary of a folder of results, without the campaign's file.
    fn summarize_folder(&self, folder: &Path) -> Result<ExitCode> {
        let store = Store::inspect(folder)?;
        if store.has_weaker_verdicts() {
            output::warn(
                "an earlier release judged these runs, and passed some that would now fail or be \
                 incomplete",
            );
        }
        let runs = self.runs.unwrap_or(store.run_count());
        let file = store.campaign_file().display().to_string();
        let campaign_to_shrink = None;
        self.print_summary(&Summary::new(&store, runs, file, campaign_to_shrink)?)
    }

    fn print_summary(&self, summary: &Summary) -> Result<ExitCode> {
        output::print_report(summary, self.json)?;
        Ok(output::exit_status(summary.has_passed()))
    }
}
