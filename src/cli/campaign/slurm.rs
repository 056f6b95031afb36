//! `flatsat campaign --slurm`: flies a campaign as a Slurm job array, each of whose tasks runs this
//! program on one shard.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A *shard* is the share of the runs that one process flies. The *store* is the folder of results.

use flatsat_base::{Error, Result};
use flatsat_campaign::{Campaign, MAX_RUNS, SlurmJob, Store};

use super::{Arguments, absolute, progress_bar};

/// The tasks in an array unless `--tasks` says otherwise. It is below Slurm's usual limit.
const DEFAULT_TASKS: u64 = 32;

// The options of `flatsat campaign` that are in the group `way` exclude each other.
#[derive(clap::Args)]
#[command(next_help_heading = "On a cluster")]
pub struct SlurmOptions {
    /// Submit it as a Slurm job array, follow it, and make the summary. The nodes must see these
    /// files at the same paths
    #[arg(long, group = "way")]
    pub slurm: bool,
    /// Tasks in the array, each with --threads cores, or with one [default: up to 32]
    #[arg(long, value_name = "N", requires = "slurm")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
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

impl SlurmOptions {
    fn sbatch_options(&self, threads: u16) -> Vec<String> {
        let mut options = Vec::new();
        let named = [
            ("partition", &self.partition),
            ("time", &self.time),
            ("account", &self.account),
        ];
        for (name, value) in named {
            if let Some(value) = value {
                options.push(format!("--{name}={value}"));
            }
        }
        options.push(format!("--cpus-per-task={threads}"));
        options.extend_from_slice(&self.sbatch);
        options
    }
}

impl Arguments {
    pub(super) fn fly_on_slurm(&self, campaign: &Campaign, store: &mut Store) -> Result<()> {
        let threads = self.engine.threads.unwrap_or(1);
        let job = SlurmJob {
            command: self.task_command(campaign, store, threads)?,
            sbatch_options: self.slurm.sbatch_options(threads),
            tasks: self.slurm.tasks.unwrap_or(DEFAULT_TASKS).min(campaign.runs),
            retries: self.slurm.retries.into(),
        };
        let bar = progress_bar(campaign.runs);
        let show_progress = |store: &Store| {
            let stored = (0..campaign.runs).filter(|&run| store.has(run)).count();
            bar.set_position(stored as u64);
        };
        let outcome = campaign.fly_on_slurm(store, &job, &show_progress);
        bar.finish_and_clear();
        outcome
    }

    /// The command that each task runs, apart from its `--shard`.
    fn task_command(
        &self,
        campaign: &Campaign,
        store: &Store,
        threads: u16,
    ) -> Result<Vec<String>> {
        let program = std::env::current_exe()
            .map_err(|cause| Error::new(format!("cannot find this program: {cause}")))?;
        let mut command = vec![
            program.display().to_string(),
            "campaign".into(),
            absolute(self.file())?.display().to_string(),
            format!("--out={}", store.folder().display()),
            format!("--runs={}", campaign.runs),
        ];
        command.extend(self.defining_options());
        command.push(format!("--threads={threads}"));
        command.extend(self.engine.engine_argument());
        if self.no_sharing {
            command.push("--no-sharing".into());
        }
        Ok(command)
    }
}
