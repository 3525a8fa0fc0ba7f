//! Decodes picture files on other threads, ahead of their use.

use super::image::Picture;
use crate::{Device, Result, Tensor, bail};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;

struct Work {
    files: Vec<(Vec<u8>, OnceLock<Result<Picture>>)>,
    channels: Option<usize>,
    /// The first file that no thread has begun.
    next: AtomicUsize,
}

impl Work {
    /// Decodes the file, or waits for the thread that is doing so.
    fn picture(&self, index: usize) -> Option<&Result<Picture>> {
        let (file, picture) = self.files.get(index)?;
        Some(picture.get_or_init(|| Picture::read(file, self.channels)))
    }
}

/// Files that are being decoded. Where there are no threads, each is decoded when it is asked for.
pub struct Decoding(Arc<Work>);

impl Decoding {
    /// `channels` is as in [`super::image::decode`].
    pub fn start(files: Vec<Vec<u8>>, channels: Option<usize>) -> Self {
        let helpers = thread::available_parallelism().map_or(0, usize::from).min(files.len());
        let files = files.into_iter().map(|file| (file, OnceLock::new())).collect();
        let work = Arc::new(Work { files, channels, next: AtomicUsize::new(0) });
        for _ in 0..helpers {
            let work = Arc::clone(&work);
            // A thread that cannot start leaves its share to `picture`.
            let _ =
                thread::Builder::new().spawn(move || while work.picture(work.next.fetch_add(1, Relaxed)).is_some() {});
        }
        Self(work)
    }

    pub fn picture(&self, index: usize, device: Device) -> Result<Tensor> {
        match self.0.picture(index) {
            Some(Ok(picture)) => picture.upright(device),
            Some(Err(error)) => Err(error.clone()),
            None => bail!(Index, "there is no picture {index} among {}", self.0.files.len()),
        }
    }
}

impl Drop for Decoding {
    fn drop(&mut self) {
        self.0.next.store(self.0.files.len(), Relaxed);
    }
}
