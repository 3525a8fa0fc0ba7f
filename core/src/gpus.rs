//! Finds the GPUs that a choice of back end allows.

use crate::runtime::{Choice, wait};
use crate::{Error, Result};
use gradbook_kernels::Backend;
use gradbook_kernels::cpu::Cpu;
use std::cell::OnceCell;
use std::rc::Rc;

type Opener = Box<dyn Fn(usize) -> Result<Rc<dyn Backend>>>;

/// The real GPUs of one back end. The first is known to work, and the others are opened when they are first wanted.
pub(crate) struct Gpus {
    backends: Vec<OnceCell<Rc<dyn Backend>>>,
    open: Opener,
}

impl Gpus {
    fn new(count: usize, open: Opener) -> Result<Self> {
        let gpus = Self { backends: vec![OnceCell::new(); count], open };
        gpus.get(0).map(|_| gpus)
    }

    #[cfg(feature = "webgpu")]
    pub fn only(backend: Rc<dyn Backend>) -> Result<Self> {
        Self::new(1, Box::new(move |_| Ok(Rc::clone(&backend))))
    }

    pub fn find(choice: Choice) -> Result<Self> {
        match choice {
            Choice::Cpu => Err(Error::Device("the CPU was chosen".into())),
            Choice::WebGpu => Self::new(1, Box::new(|_| webgpu(true))),
            Choice::Cuda => cuda(),
            Choice::Auto => cuda().or_else(|without_cuda| match without_cuda {
                // A setting that makes no sense is not a reason to use another back end.
                Error::Value(_) => Err(without_cuda),
                Error::Unsupported(_) => Self::new(1, Box::new(|_| webgpu(false))),
                _ => Self::new(1, Box::new(|_| webgpu(false)))
                    .map_err(|without_webgpu| Error::Device(format!("{without_webgpu}; {without_cuda}"))),
            }),
        }
    }

    pub fn count(&self) -> usize {
        self.backends.len()
    }

    pub fn get(&self, number: usize) -> Result<Rc<dyn Backend>> {
        if let Some(backend) = self.backends[number].get() {
            return Ok(Rc::clone(backend));
        }
        let backend = (self.open)(number)?;
        Ok(Rc::clone(self.backends[number].get_or_init(|| backend)))
    }

    pub fn opened(&self) -> impl Iterator<Item = &Rc<dyn Backend>> {
        self.backends.iter().filter_map(OnceCell::get)
    }
}

#[cfg(feature = "webgpu")]
fn webgpu(allow_software: bool) -> Result<Rc<dyn Backend>> {
    Ok(Rc::new(wait(gradbook_kernels::webgpu::WebGpu::request(allow_software))?))
}

#[cfg(not(feature = "webgpu"))]
fn webgpu(_allow_software: bool) -> Result<Rc<dyn Backend>> {
    wait(std::future::ready(Err(Error::Device("this build has no WebGPU back end".into()))))
}

#[cfg(feature = "cuda")]
fn cards() -> Result<gradbook_cuda::Cards> {
    gradbook_cuda::Cards::find(gradbook_cuda::Options::from_environment()?)
}

#[cfg(feature = "cuda")]
fn cuda() -> Result<Gpus> {
    let cards = cards()?;
    Gpus::new(cards.count(), Box::new(move |number| Ok(Rc::new(cards.open(number)?))))
}

#[cfg(not(feature = "cuda"))]
fn cuda() -> Result<Gpus> {
    Err(Error::Unsupported("this build has no CUDA back end".into()))
}

/// A back end's name, and lines about one of its devices or why it has none.
pub type Finding = (&'static str, Result<Vec<String>>);

fn about(backend: &dyn Backend) -> Vec<String> {
    let limits = backend.limits();
    let lacking = crate::DType::ALL.into_iter().filter(|&dtype| !backend.supports(dtype)).map(crate::DType::name);
    let lacking = Some(lacking.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty());
    let sizes =
        format!("up to {} MiB an array, and {} arrays a kernel", limits.buffer_bytes >> 20, limits.slots_per_kernel);
    [backend.description(), sizes].into_iter().chain(lacking.map(|names| format!("left to the CPU: {names}"))).collect()
}

/// Opens every device of every back end, apart from any that are in use.
pub fn survey() -> Vec<Finding> {
    let software = |reason: Error| {
        let lines = webgpu(true).map(|backend| about(&*backend)).map_err(|_| reason)?;
        Ok([lines, vec!["it is software, so only `--device webgpu` uses it".into()]].concat())
    };
    let adapter = webgpu(false).map(|backend| about(&*backend)).or_else(software);
    let findings = [("cpu", Ok(about(&Cpu::new()))), ("webgpu", adapter)].into_iter();
    #[cfg(feature = "cuda")]
    let findings = {
        let card = |cuda: gradbook_cuda::Cuda| [about(&cuda), cuda.libraries()].concat();
        let each =
            |cards: gradbook_cuda::Cards| (0..cards.count()).map(|number| cards.open(number).map(card)).collect();
        let found: Vec<_> = cards().map_or_else(|reason| vec![Err(reason)], each);
        findings.chain(found.into_iter().map(|found| ("cuda", found)))
    };
    findings.collect()
}
