//! Keeps a worker thread off the core of the thread that has given it its work.
//!
//! Linux tends to wake a thread on the core of the thread that has woken it. Two threads that then
//! yield to each other can stay there for tens of milliseconds, while another core is idle. Other
//! hosts are left to place the threads by themselves.

/// One of the host's cores, if the host says which.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HostCore(Option<usize>);

#[cfg(target_os = "linux")]
impl HostCore {
    /// The core on which the calling thread is running.
    pub fn current() -> Self {
        Self(Some(rustix::thread::sched_getcpu()))
    }

    /// Moves the calling thread to another core, if it is on this one. The host is then free to
    /// move it again. A refusal, as where the process has only one core, costs only speed.
    pub fn leave(self) {
        use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

        let this_thread = None;
        if self == Self::current()
            && let Some(core) = self.0.filter(|&core| core < CpuSet::MAX_CPU)
            && let Ok(allowed_cores) = sched_getaffinity(this_thread)
        {
            let mut other_cores = allowed_cores;
            other_cores.unset(core);
            if sched_setaffinity(this_thread, &other_cores).is_ok() {
                _ = sched_setaffinity(this_thread, &allowed_cores);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl HostCore {
    pub fn current() -> Self {
        Self(None)
    }

    pub fn leave(self) {}
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustix::thread::sched_getaffinity;

    use super::*;

    #[test]
    fn a_thread_that_has_left_a_core_may_still_use_all_that_it_could() {
        let allowed_before = sched_getaffinity(None).unwrap();
        HostCore::current().leave();
        assert_eq!(sched_getaffinity(None).unwrap(), allowed_before);
    }
}
