//! Flies a campaign as a Slurm job array. Each task of the array flies one shard of the runs, and
//! writes its records into the folder of results, which all nodes share.
//!
//! Which runs are done is read from the results alone, so Slurm needs no accounting database.
//!
//! A *campaign* flies one emulated craft many times, and each of those flights is a numbered *run*.
//! A *shard* is the share of the runs that one process flies. The *store* is the folder of results.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use flatsat_base::{Error, Result, files, refuse};

use crate::{Campaign, Shard, Store};

/// The time between two calls of `squeue` grows from the first of these to the second.
const FIRST_POLL_INTERVAL: Duration = Duration::from_millis(500);
const LONGEST_POLL_INTERVAL: Duration = Duration::from_secs(30);

/// How often to look for Ctrl-C between two calls of `squeue`.
const INTERRUPT_CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// How many calls of `squeue` in a row may fail.
const MAX_UNANSWERED_POLLS: u32 = 20;

/// The file that has the last job's id, so that a later command can follow that job.
const JOB_ID_FILE: &str = "job";

/// How to submit a campaign to Slurm.
pub struct SlurmJob {
    /// The program and the arguments that each task runs. `--shard` is added to them.
    pub command: Vec<String>,
    /// Further options for `sbatch`.
    pub sbatch_options: Vec<String>,
    /// The number of tasks in the array, and so of shards.
    pub tasks: u64,
    /// How many times a task that has left runs unflown is submitted again.
    pub retries: u32,
}

/// How one of Slurm's programs has answered.
enum Reply {
    Success { stdout: String },
    Failure { stderr: String },
}

/// Runs one of Slurm's programs. It is an error only if the program cannot be started.
fn run_program(command: &mut Command) -> Result<Reply> {
    let output = match command.stdin(Stdio::null()).output() {
        Ok(output) => output,
        Err(cause) => refuse!("cannot run `{}`: {cause}", command.get_program().display()),
    };
    let text = |bytes| files::decode_text(bytes).trim().to_owned();
    Ok(if output.status.success() {
        Reply::Success {
            stdout: text(&output.stdout),
        }
    } else {
        Reply::Failure {
            stderr: text(&output.stderr),
        }
    })
}

struct JobId {
    number: u64,
    /// The cluster, if it is not the default one.
    cluster: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum JobState {
    /// Some of the job's tasks are waiting or running.
    Queued,
    Ended,
    /// Slurm's controller did not answer.
    Unknown,
}

impl JobId {
    /// Reads `NUMBER` or `NUMBER;CLUSTER`, as `sbatch --parsable` prints it.
    fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim().split(';');
        Some(Self {
            number: parts.next()?.parse().ok()?,
            cluster: parts.next().map(String::from),
        })
    }

    /// The job that an earlier command has submitted from this folder.
    fn last_submitted(folder: &Path) -> Option<Self> {
        let bytes = files::read_working_file(&folder.join(JOB_ID_FILE)).ok()?;
        Self::parse(&files::decode_text(&bytes))
    }

    fn cluster_option(&self) -> Option<String> {
        let cluster = self.cluster.as_ref()?;
        Some(format!("--clusters={cluster}"))
    }

    fn state(&self) -> Result<JobState> {
        let number = self.number.to_string();
        let mut squeue = Command::new("squeue");
        squeue.args(["--noheader", "--format=%i", &format!("--jobs={number}")]);
        squeue.args(self.cluster_option());
        // These variables hold a user's own filters, which could hide the job.
        for (name, _) in std::env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
                squeue.env_remove(name);
            }
        }
        // The output may also have a line with the cluster's name.
        let is_task = |line: &str| line.trim().starts_with(&number);
        Ok(match run_program(&mut squeue)? {
            Reply::Success { stdout } if stdout.lines().any(is_task) => JobState::Queued,
            Reply::Success { .. } => JobState::Ended,
            // Slurm forgets a job some minutes after its end.
            Reply::Failure { stderr } if stderr.contains("Invalid job id") => JobState::Ended,
            Reply::Failure { .. } => JobState::Unknown,
        })
    }
}

/// Writes the id as `scancel` takes it.
impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.number)?;
        if let Some(option) = self.cluster_option() {
            write!(f, " {option}")?;
        }
        Ok(())
    }
}

/// Writes ascending task numbers as `--array` takes them, such as `0-3,7`.
fn format_tasks(tasks: &[u64]) -> String {
    let mut ranges = Vec::new();
    for consecutive in tasks.chunk_by(|task, next| task + 1 == *next) {
        ranges.push(match consecutive {
            [first, .., last] => format!("{first}-{last}"),
            _ => consecutive[0].to_string(),
        });
    }
    ranges.join(",")
}

fn quote_for_shell<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<String> {
    shlex::try_join(words).map_err(|cause| Error::new(cause.to_string()))
}

impl SlurmJob {
    /// The batch script. It redirects its own output to a log in `folder`, because `--output`
    /// would take a `%` in the folder's name for a pattern.
    fn batch_script(&self, folder: &Path) -> Result<String> {
        let folder = quote_for_shell([&*folder.to_string_lossy()])?;
        let command = quote_for_shell(self.command.iter().map(String::as_str))?;
        Ok(format!(
            "#!/bin/sh\nexec >>{folder}/\"$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.log\" 2>&1\n\
             exec {command} --shard \"$SLURM_ARRAY_TASK_ID/{}\"\n",
            self.tasks
        ))
    }

    fn submit(&self, folder: &Path, tasks: &[u64]) -> Result<JobId> {
        let script = folder.join("job.sh");
        files::write(&script, self.batch_script(folder)?.as_bytes())?;
        let mut sbatch = Command::new("sbatch");
        sbatch
            .args(["--parsable", "--job-name=flatsat", "--output=/dev/null"])
            .arg(format!("--array={}", format_tasks(tasks)))
            .args(&self.sbatch_options)
            .arg(script);
        let answer = match run_program(&mut sbatch)? {
            Reply::Success { stdout } => stdout,
            Reply::Failure { stderr } => refuse!("Slurm has refused the job: {stderr}"),
        };
        let Some(id) = JobId::parse(&answer) else {
            refuse!("`sbatch` gave no job, but `{answer}`")
        };
        files::write(&folder.join(JOB_ID_FILE), format!("{answer}\n").as_bytes())?;
        Ok(id)
    }
}

impl Campaign {
    /// Has Slurm fly the runs that have no record in `store`, and waits for them. `on_refresh` is
    /// called each time that the store has been read again.
    pub fn fly_on_slurm(
        &self,
        store: &mut Store,
        job: &SlurmJob,
        on_refresh: &dyn Fn(&Store),
    ) -> Result<()> {
        let console = &self.options.environment.console;
        let folder = store.folder().join("slurm");
        std::fs::create_dir_all(&folder).map_err(|cause| files::cannot_write(&folder, &cause))?;
        if let Some(earlier) = JobId::last_submitted(&folder)
            && earlier.state()? != JobState::Ended
        {
            console.print(&format!("following job {earlier}"));
            self.wait_for_job(&earlier, store, on_refresh)?;
        }

        let mut attempts = 0;
        loop {
            let tasks = self.unfinished_tasks(store, job.tasks);
            if tasks.is_empty() {
                return Ok(());
            }
            let task_list = format_tasks(&tasks);
            if attempts > job.retries {
                console.warn(&format!(
                    "task(s) {task_list} did not finish in {attempts} attempt(s): see the logs \
                     in {}",
                    folder.display()
                ));
                return Ok(());
            }
            let id = job.submit(&folder, &tasks)?;
            let again = if attempts > 0 { " again" } else { "" };
            console.print(&format!("submitted task(s) {task_list}{again} as job {id}"));
            self.wait_for_job(&id, store, on_refresh)?;
            attempts += 1;
        }
    }

    /// The tasks whose shards have a run with no record.
    fn unfinished_tasks(&self, store: &Store, task_count: u64) -> Vec<u64> {
        let is_unfinished = |&index: &u64| {
            let shard = Shard {
                index,
                count: task_count,
            };
            shard.runs(self.runs).any(|run| !store.has(run))
        };
        (0..task_count).filter(is_unfinished).collect()
    }

    fn wait_for_job(
        &self,
        id: &JobId,
        store: &mut Store,
        on_refresh: &dyn Fn(&Store),
    ) -> Result<()> {
        let mut interval = FIRST_POLL_INTERVAL;
        let mut unanswered_polls = 0;
        loop {
            self.sleep_unless_interrupted(interval, id)?;
            let state = id.state()?;
            store.refresh()?;
            on_refresh(store);
            match state {
                JobState::Ended => return Ok(()),
                JobState::Queued => unanswered_polls = 0,
                JobState::Unknown => unanswered_polls += 1,
            }
            if unanswered_polls > MAX_UNANSWERED_POLLS {
                refuse!("`squeue` does not answer for job {id}, which may still be running");
            }
            interval = (interval + interval / 8).min(LONGEST_POLL_INTERVAL);
        }
    }

    fn sleep_unless_interrupted(&self, duration: Duration, id: &JobId) -> Result<()> {
        let end = Instant::now() + duration;
        while Instant::now() < end {
            if self.options.environment.console.is_interrupted() {
                return Err(Error::finding(format!(
                    "interrupted; job {id} goes on: the same command follows it again, and \
                     `scancel {id}` ends it"
                )));
            }
            std::thread::sleep(INTERRUPT_CHECK_INTERVAL);
        }
        Ok(())
    }
}
