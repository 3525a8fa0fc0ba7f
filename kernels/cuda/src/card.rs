//! What the back end shares with its executables: one card's memory, kernels and libraries.

use crate::disk_cache::DiskCache;
use crate::functions::Functions;
use crate::nvidia::blas::Blas;
use crate::nvidia::dnn::Dnn;
use crate::nvidia::driver::{Block, Context, Driver, Staging};
use crate::{Compiler, Options, Search, self_check};
use gradbook_kernels::pool::{Pool, Pooled};
use gradbook_kernels::{Buffer, Error, Result, ensure};
use std::cell::RefCell;
use std::rc::Rc;

/// `None` until it is first wanted, since a library takes long to load and fills memory on the card.
type Library<L> = RefCell<Option<Result<Rc<L>>>>;

pub struct Card {
    pub context: Rc<Context>,
    pub options: Options,
    pub staging: Staging,
    pub functions: Functions,
    /// All work goes through one stream, so a block that is freed may be handed out at once.
    pool: Pool<Block>,
    driver_major: u32,
    blas: Library<Blas>,
    dnn: Library<Dnn>,
}

impl Card {
    pub fn open(driver: &Rc<Driver>, ordinal: usize, options: Options) -> Result<Rc<Self>> {
        let (context, driver_major) = (Context::open(driver, ordinal)?, driver.version / 1000);
        let compiler = Compiler::open(&options.search, context.architecture, driver_major)?;
        let card = Rc::new(Self {
            staging: Staging::new(&context)?,
            functions: Functions::new(compiler, options.cache.clone().map(DiskCache::open)),
            pool: Pool::default(),
            blas: RefCell::new(None),
            dnn: RefCell::new(None),
            driver_major,
            context,
            options,
        });
        self_check::own_kernels(&card)?;
        Ok(card)
    }

    pub fn allocate(&self, bytes: usize) -> Result<Pooled<Block>> {
        let Context { name, memory_bytes, .. } = &*self.context;
        ensure!(bytes <= *memory_bytes, OutOfMemory, "cuda: cannot allocate {bytes} bytes: {name} has {memory_bytes}");
        self.pool.take(bytes, |size| Block::new(&self.context, size))
    }

    pub fn upload(&self, bytes: &[u8]) -> Result<Buffer> {
        let block = self.allocate(bytes.len())?;
        self.staging.write(&block, bytes)?;
        Ok(Box::new(block))
    }

    /// The block behind a buffer, which must hold at least `bytes`.
    pub fn block<'a>(&self, buffer: &'a Buffer, bytes: usize) -> Result<&'a Block> {
        let block = buffer.downcast_ref::<Pooled<Block>>().filter(|block| Rc::ptr_eq(&block.context, &self.context));
        let block = block.ok_or_else(|| Error::Value("cuda: the buffer belongs to another device".into()))?;
        ensure!(bytes <= block.size, Value, "cuda: {bytes} bytes are wanted of a buffer of {}", block.size);
        Ok(block)
    }

    pub fn blas(self: &Rc<Self>) -> Result<Rc<Blas>> {
        self.library(&self.blas, Blas::open, self_check::blas)
    }

    pub fn dnn(self: &Rc<Self>) -> Result<Rc<Dnn>> {
        self.library(&self.dnn, Dnn::open, self_check::dnn)
    }

    fn library<L>(
        self: &Rc<Self>,
        slot: &Library<L>,
        open: fn(&Search, &Rc<Context>, u32) -> Result<L>,
        check: fn(&Rc<Self>) -> Result<()>,
    ) -> Result<Rc<L>> {
        if let Some(known) = &*slot.borrow() {
            return known.clone();
        }
        // CUDA 13 dropped the cards before Turing.
        let newest = if self.context.architecture < 75 { 12 } else { self.driver_major };
        let open = |major| open(&self.options.search, &self.context, major);
        let mut found = open(newest).map(Rc::new);
        for major in (12..newest).rev() {
            found = found
                .or_else(|newer| open(major).map(Rc::new).map_err(|older| Error::Device(format!("{newer}; {older}"))));
        }
        // The check reaches the library through the slot.
        slot.replace(Some(found.clone()));
        let checked = found.and_then(|library| check(self).map(|()| library));
        // A full card says nothing about the library, so it is tried again later.
        slot.replace(Some(checked.clone()).filter(|checked| !matches!(checked, Err(Error::OutOfMemory(_)))));
        checked
    }
}
