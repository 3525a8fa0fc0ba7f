//! Keeps compiled kernels between runs. It only saves time, so a file that cannot be read or written is passed over.

use sha2::{Digest, Sha256};
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

const MOST_FILES: usize = 8192;
const EXTENSION: &str = "kernel";

/// A file is named by the digest of its key, and holds its image's digest and then the image.
pub struct DiskCache(PathBuf);

impl DiskCache {
    pub fn open(folder: PathBuf) -> Self {
        let cache = Self(folder);
        let _ = cache.prune(MOST_FILES);
        cache
    }

    /// Removes the older half once there are too many.
    fn prune(&self, most: usize) -> io::Result<()> {
        let mut files: Vec<_> = fs::read_dir(&self.0)?.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
        if files.len() <= most {
            return Ok(());
        }
        files.sort_by_cached_key(|file| file.metadata().and_then(|about| about.modified()).ok());
        files[..files.len() / 2].iter().try_for_each(fs::remove_file)
    }

    fn path(&self, key: &str) -> PathBuf {
        self.0.join(format!("{:x}.{EXTENSION}", Sha256::digest(key)))
    }

    pub fn get(&self, key: &str) -> Option<Vec<u8>> {
        let file = fs::read(self.path(key)).ok()?;
        let (digest, image) = file.split_at_checked(Sha256::output_size())?;
        (Sha256::digest(image)[..] == *digest).then(|| image.to_vec())
    }

    /// Whole or not at all, since several processes may share the folder.
    pub fn put(&self, key: &str, image: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(&[&Sha256::digest(image)[..], image].concat())?;
        file.persist(self.path(key))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_file_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache::open(folder.path().join("new"));
        cache.put("key", b"image").unwrap();
        assert_eq!((cache.get("key"), cache.get("other")), (Some(b"image".to_vec()), None));
        let whole = fs::read(cache.path("key")).unwrap();
        for len in [0, 10, whole.len() - 1] {
            fs::write(cache.path("key"), &whole[..len]).unwrap();
            assert_eq!(cache.get("key"), None);
        }
    }

    #[test]
    fn pruning_removes_only_kernels() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache::open(folder.path().into());
        fs::write(folder.path().join("notes.txt"), "mine").unwrap();
        (0..10).for_each(|key| cache.put(&key.to_string(), b"image").unwrap());
        cache.prune(8).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 6);
        assert!(folder.path().join("notes.txt").exists());
    }
}
