//! A campaign as a Slurm job array: each task flies one shard into the shared folder.
//!
//! What is done is read from the results alone, so Slurm needs no accounting.

use std::fmt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::Campaign;
use super::pool::Shard;
use super::store::Store;
use flatsat_base::refuse;
use flatsat_base::{Error, Result, files};

/// The shortest and the longest time between two questions to the controller.
const POLLS: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(30)];

/// Questions in a row that may go unanswered.
const MAX_SILENCES: u32 = 20;

pub struct Job {
    /// What each task runs, but for `--shard`.
    pub command: Vec<String>,
    /// More options for `sbatch`.
    pub options: Vec<String>,
    pub tasks: u64,
    /// How many times a task that has left runs unflown is submitted again.
    pub retries: u32,
}

/// Gives what it printed, or else what it complained of.
fn ask(command: &mut Command) -> Result<Result<String, String>> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|cause| {
        Error::new(format!(
            "cannot run `{}`: {cause}",
            command.get_program().display()
        ))
    })?;
    let text = |bytes| files::decode(bytes).trim().to_owned();
    Ok(if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(text(&output.stderr))
    })
}

/// As `sbatch --parsable` prints it: a number, and after a semicolon the cluster, if it is not the usual one.
struct JobId {
    number: u64,
    cluster: Option<String>,
}

impl JobId {
    fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim().split(';');
        Some(Self {
            number: parts.next()?.parse().ok()?,
            cluster: parts.next().map(String::from),
        })
    }

    fn cluster_option(&self) -> Option<String> {
        self.cluster
            .as_ref()
            .map(|cluster| format!("--clusters={cluster}"))
    }
}

/// As `scancel` takes it.
impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.number)?;
        self.cluster_option()
            .iter()
            .try_for_each(|option| write!(f, " {option}"))
    }
}

/// `None` if the controller did not answer.
fn is_queued(job: &JobId) -> Result<Option<bool>> {
    let (mut squeue, number) = (Command::new("squeue"), job.number.to_string());
    squeue
        .args(["--noheader", "--format=%i", &format!("--jobs={number}")])
        .args(job.cluster_option());
    // These hold a user's own filters, which could hide the job.
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_"))
    {
        squeue.env_remove(name);
    }
    Ok(match ask(&mut squeue)? {
        // A cluster's name is a line of its own.
        Ok(tasks) => Some(tasks.lines().any(|task| task.trim().starts_with(&number))),
        // A job is forgotten some minutes after its end.
        Err(complaint) => complaint.contains("Invalid job id").then_some(false),
    })
}

/// As `--array` takes them: `0-3,7`.
fn ranges(numbers: &[u64]) -> String {
    let range = |run: &[u64]| {
        if let [first, .., last] = run {
            format!("{first}-{last}")
        } else {
            run[0].to_string()
        }
    };
    Vec::from_iter(numbers.chunk_by(|a, b| a + 1 == *b).map(range)).join(",")
}

impl Job {
    /// It sends its own output to its log, as Slurm would take a `%` in the folder's name for a pattern.
    fn script(&self, folder: &Path) -> Result<String> {
        let quoted = |words: Vec<&str>| {
            shlex::try_join(words).map_err(|cause| Error::new(cause.to_string()))
        };
        let (folder, command) = (
            quoted(vec![&folder.to_string_lossy()])?,
            quoted(self.command.iter().map(|it| &**it).collect())?,
        );
        Ok(format!(
            "#!/bin/sh\nexec >>{folder}/\"$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.log\" 2>&1\n\
             exec {command} --shard \"$SLURM_ARRAY_TASK_ID/{}\"\n",
            self.tasks
        ))
    }

    fn submit(&self, folder: &Path, tasks: &[u64]) -> Result<JobId> {
        let script = folder.join("job.sh");
        files::write(&script, self.script(folder)?.as_bytes())?;
        let own = [
            "--parsable",
            "--job-name=flatsat",
            "--output=/dev/null",
            &format!("--array={}", ranges(tasks)),
        ];
        let answer = ask(Command::new("sbatch")
            .args(own)
            .args(&self.options)
            .arg(script))?;
        let answer = answer
            .map_err(|complaint| Error::new(format!("Slurm has refused the job: {complaint}")))?;
        let Some(job) = JobId::parse(&answer) else {
            refuse!("`sbatch` gave no job, but `{answer}`")
        };
        files::write(&folder.join("job"), format!("{answer}\n").as_bytes()).map(|()| job)
    }
}

impl Campaign {
    fn follow(&self, job: &JobId, store: &mut Store, tell: &dyn Fn(&Store)) -> Result<()> {
        let (mut pause, mut silences) = (POLLS[0], 0);
        loop {
            let until = Instant::now() + pause;
            while Instant::now() < until {
                if self.options.environment.console.is_interrupted() {
                    let advice =
                        format!("the same command follows it again, and `scancel {job}` ends it");
                    return Err(Error::finding(format!(
                        "interrupted; job {job} goes on: {advice}"
                    )));
                }
                std::thread::sleep(POLLS[0] / 5);
            }
            let is_queued = is_queued(job)?;
            store.refresh().map(|()| tell(store))?;
            (pause, silences) = (
                (pause + pause / 8).min(POLLS[1]),
                if is_queued.is_some() { 0 } else { silences + 1 },
            );
            match is_queued {
                Some(false) => return Ok(()),
                None if silences > MAX_SILENCES => {
                    refuse!("`squeue` does not answer for job {job}, which may still be running")
                }
                _ => {}
            }
        }
    }

    /// Has Slurm fly the runs that have no record. `tell` hears each time that the folder has been read.
    pub fn fly_on_slurm(&self, store: &mut Store, job: &Job, tell: &dyn Fn(&Store)) -> Result<()> {
        let (folder, say) = (store.folder.join("slurm"), |line: String| {
            self.options.environment.console.print(&line)
        });
        std::fs::create_dir_all(&folder).map_err(|cause| files::cannot_write(&folder, &cause))?;
        if let Some(earlier) = files::read_working_file(&folder.join("job"))
            .ok()
            .and_then(|bytes| JobId::parse(&files::decode(&bytes)))
            && is_queued(&earlier)? != Some(false)
        {
            say(format!("following job {earlier}"));
            self.follow(&earlier, store, tell)?;
        }
        for attempt in 0..=job.retries + 1 {
            let is_unfinished = |&index: &u64| {
                Shard {
                    index,
                    count: job.tasks,
                }
                .runs(self.runs)
                .any(|run| !store.has(run))
            };
            let tasks = Vec::from_iter((0..job.tasks).filter(is_unfinished));
            if tasks.is_empty() {
                break;
            }
            if attempt > job.retries {
                let (tasks, folder) = (ranges(&tasks), folder.display());
                self.options.environment.console
                    .warn(&format!("task(s) {tasks} did not finish in {attempt} attempt(s): see the logs in {folder}"));
                break;
            }
            let number = job.submit(&folder, &tasks)?;
            say(format!(
                "submitted task(s) {}{} as job {number}",
                ranges(&tasks),
                if attempt > 0 { " again" } else { "" }
            ));
            self.follow(&number, store, tell)?;
        }
        Ok(())
    }
}
