//! Telling whether two paths lead to one file, through links, `..` and folders that are mounted twice.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;

/// A file's device and inode.
#[cfg(unix)]
type Node = (u64, u64);

#[cfg(unix)]
fn node(path: &Path) -> Option<Node> {
    use std::os::unix::fs::MetadataExt;

    let metadata = path.metadata().ok()?;
    Some((metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
type Node = PathBuf;

#[cfg(not(unix))]
fn node(path: &Path) -> Option<Node> {
    path.canonicalize().ok()
}

/// The path that a chain of symbolic links ends on, whether or not there is a file there.
pub fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = folder_of(&path).join(target);
    }
    path
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// A folder and a name in it. It identifies a file that does not exist yet, and one that a write has replaced.
fn folder_entry(path: &Path) -> Option<(Node, OsString)> {
    let target = follow_links(path);
    Some((node(folder_of(&target))?, target.file_name()?.to_owned()))
}

/// A map whose keys are files, by whatever path they are named.
pub struct FileMap<T> {
    /// Each with the path by which it was first named.
    items: Vec<(PathBuf, T)>,
    by_entry: HashMap<(Node, OsString), usize>,
    by_node: HashMap<Node, usize>,
}

impl<T> Default for FileMap<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            by_entry: HashMap::new(),
            by_node: HashMap::new(),
        }
    }
}

impl<T> FileMap<T> {
    fn position(&self, path: &Path) -> Option<usize> {
        if let Some(&position) = folder_entry(path).and_then(|entry| self.by_entry.get(&entry)) {
            return Some(position);
        }
        let wanted = node(path)?;
        let position = *self.by_node.get(&wanted)?;
        // The inode of a file that has since been replaced may have gone to another.
        (node(&self.items[position].0) == Some(wanted)).then_some(position)
    }

    /// The path by which the file was first named, and its value.
    pub fn get(&mut self, path: &Path) -> Option<(&Path, &mut T)> {
        let position = self.position(path)?;
        let (name, value) = &mut self.items[position];
        Some((name, value))
    }

    /// Adds a file, unless it is there already.
    pub fn add(&mut self, path: &Path, value: T) {
        let position = self.position(path).unwrap_or(self.items.len());
        if position == self.items.len() {
            self.items.push((path.into(), value));
        }
        self.by_entry
            .extend(folder_entry(path).map(|entry| (entry, position)));
        self.by_node.extend(node(path).map(|node| (node, position)));
    }
}
