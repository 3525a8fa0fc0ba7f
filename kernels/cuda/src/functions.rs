//! The kernels that are loaded on a card, by their text.

use crate::disk_cache::DiskCache;
use crate::nvidia::driver::{Context, Function};
use crate::{Compiler, source};
use gradbook_kernels::{Error, Result, stats};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;
use std::thread;

/// Past this many, those that no executable uses are unloaded.
const MOST_LOADED: usize = 4096;
/// NVRTC recurses deeply, and expects a main thread's stack.
const COMPILER_STACK_BYTES: usize = 16 << 20;

pub struct Functions {
    pub compiler: Compiler,
    disk: Option<DiskCache>,
    loaded: RefCell<FxHashMap<String, Rc<Function>>>,
}

struct Image {
    name: String,
    bytes: Vec<u8>,
    is_new: bool,
}

fn image(compiler: &Compiler, disk: Option<&DiskCache>, text: &str) -> Result<Image> {
    let (name, source) = source::complete(text);
    let key = compiler.identity() + &source;
    if let Some(bytes) = disk.and_then(|disk| disk.get(&key)) {
        return Ok(Image { name, bytes, is_new: false });
    }
    let bytes = compiler.compile(&source)?;
    let _ = disk.map(|disk| disk.put(&key, &bytes));
    Ok(Image { name, bytes, is_new: true })
}

impl Functions {
    pub fn new(compiler: Compiler, disk: Option<DiskCache>) -> Self {
        Self { compiler, disk, loaded: RefCell::default() }
    }

    /// A function for each text. The missing ones are compiled side by side.
    pub fn get(&self, context: &Rc<Context>, texts: &[&str]) -> Result<Vec<Rc<Function>>> {
        let loaded = &mut *self.loaded.borrow_mut();
        if loaded.len() > MOST_LOADED {
            loaded.retain(|_, function| Rc::strong_count(function) > 1);
        }
        let mut missing: Vec<&str> = texts.iter().copied().filter(|text| !loaded.contains_key(*text)).collect();
        missing.sort_unstable();
        missing.dedup();
        for (text, image) in missing.iter().zip(self.images(&missing)?) {
            stats::count(|stats| stats.kernels_compiled += u64::from(image.is_new));
            loaded.insert((*text).to_owned(), Rc::new(Function::load(context, &image.bytes, &image.name)?));
        }
        Ok(texts.iter().map(|text| Rc::clone(&loaded[*text])).collect())
    }

    fn images(&self, texts: &[&str]) -> Result<Vec<Image>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let (compiler, disk) = (&self.compiler, self.disk.as_ref());
        let share = texts.len().div_ceil(thread::available_parallelism().map_or(1, usize::from));
        thread::scope(|scope| {
            let workers = texts.chunks(share).map(|texts| {
                let work = move || texts.iter().map(|text| image(compiler, disk, text)).collect::<Vec<_>>();
                thread::Builder::new().stack_size(COMPILER_STACK_BYTES).spawn_scoped(scope, work)
            });
            let workers = workers.collect::<std::io::Result<Vec<_>>>();
            let workers = workers.map_err(|error| Error::Device(format!("cuda: cannot start a compiler: {error}")))?;
            workers.into_iter().flat_map(|worker| worker.join().expect("compiling does not panic")).collect()
        })
    }
}
