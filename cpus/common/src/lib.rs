//! What Flatsat's processor cores and assemblers share.
