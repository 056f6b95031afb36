//! Tells whether two paths lead to one file, through links, `..` and folders that are mounted
//! twice.
//!
//! A file is known in two ways. Its inode identifies it under any of its hard links. The pair of
//! its folder's inode and its name identifies it even before it exists, and after a write has
//! replaced it by a new inode.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;

/// What the operating system knows an existing file or folder by.
#[derive(Clone, PartialEq, Eq, Hash)]
struct FileId {
    #[cfg(unix)]
    device: u64,
    #[cfg(unix)]
    inode: u64,
    #[cfg(not(unix))]
    canonical_path: PathBuf,
}

impl FileId {
    #[cfg(unix)]
    fn of(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;

        let metadata = path.metadata().ok()?;
        Some(Self {
            device: metadata.dev(),
            inode: metadata.ino(),
        })
    }

    #[cfg(not(unix))]
    fn of(path: &Path) -> Option<Self> {
        Some(Self {
            canonical_path: path.canonicalize().ok()?,
        })
    }
}

/// A name in a folder, whether or not a file has it.
#[derive(PartialEq, Eq, Hash)]
struct FolderEntry {
    folder: FileId,
    name: OsString,
}

impl FolderEntry {
    fn of(path: &Path) -> Option<Self> {
        let target = follow_links(path);
        Some(Self {
            folder: FileId::of(folder_of(&target))?,
            name: target.file_name()?.to_owned(),
        })
    }
}

/// The path at which a chain of symbolic links ends, whether or not there is a file there.
pub fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = folder_of(&path).join(target);
    }
    path
}

/// The folder that holds a file. For a bare name it is `.`, and not the empty path.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// A map whose keys are files, by whatever paths they are named.
pub struct FileMap<T> {
    /// For each file, the path by which it was first named, and its value.
    items: Vec<(PathBuf, T)>,
    indices_by_entry: HashMap<FolderEntry, usize>,
    indices_by_id: HashMap<FileId, usize>,
}

impl<T> Default for FileMap<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            indices_by_entry: HashMap::new(),
            indices_by_id: HashMap::new(),
        }
    }
}

impl<T> FileMap<T> {
    /// The path by which a file was first named, and its value.
    pub fn get(&mut self, path: &Path) -> Option<(&Path, &mut T)> {
        let index = self.index_of(path)?;
        let (first_path, value) = &mut self.items[index];
        Some((first_path, value))
    }

    /// Adds a file. A file that is in the map already keeps its value, and only its present inode
    /// is recorded.
    pub fn add(&mut self, path: &Path, value: T) {
        let index = match self.index_of(path) {
            Some(index) => index,
            None => {
                self.items.push((path.into(), value));
                self.items.len() - 1
            }
        };
        if let Some(entry) = FolderEntry::of(path) {
            self.indices_by_entry.insert(entry, index);
        }
        if let Some(id) = FileId::of(path) {
            self.indices_by_id.insert(id, index);
        }
    }

    fn index_of(&self, path: &Path) -> Option<usize> {
        if let Some(entry) = FolderEntry::of(path)
            && let Some(&index) = self.indices_by_entry.get(&entry)
        {
            return Some(index);
        }
        let id = FileId::of(path)?;
        let index = *self.indices_by_id.get(&id)?;
        // The inode of a file that has since been replaced may have gone to another file.
        let (first_path, _) = &self.items[index];
        if FileId::of(first_path) == Some(id) {
            Some(index)
        } else {
            None
        }
    }
}
