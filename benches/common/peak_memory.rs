//! How much memory a process has used, as Linux reports it.

use std::process::Child;

/// The most memory that a running process has had resident, in kB. It is `None` once the process
/// has ended, and on a host that has no `/proc`.
pub fn peak_kilobytes(process: &Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    peak.trim_end_matches("kB").trim().parse().ok()
}
