//! The back ends of this thread, which of them serves each device, and how to wait for them.

use crate::gpus::Gpus;
use crate::{DType, Device, Error, Result, bail, ensure, graph};
use gradbook_kernels::Backend;
use gradbook_kernels::cpu::Cpu;
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::str::FromStr;
use std::task::{Context, Poll, Waker};

pub use crate::gpus::{Finding, survey};

/// `Auto` leaves CPU contexts on the CPU and gives GPU contexts CUDA's cards, or else a hardware adapter.
/// Any other choice puts every context on that back end, software adapters included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    #[default]
    Auto,
    Cpu,
    WebGpu,
    Cuda,
}

impl Choice {
    fn takes_every_context(self) -> bool {
        matches!(self, Self::WebGpu | Self::Cuda)
    }
}

impl FromStr for Choice {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Ok(match name {
            "auto" => Self::Auto,
            "cpu" => Self::Cpu,
            "webgpu" => Self::WebGpu,
            "cuda" => Self::Cuda,
            _ => bail!(Value, "there is no device {name:?}: choose auto, cpu, webgpu or cuda"),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub choice: Choice,
    /// How many logical GPUs to offer. They take turns on the real ones. By default, as many as there are, or
    /// one if the CPU stands in.
    pub gpus: Option<usize>,
    /// Whether the CPU serves `gpu(0)` where there is no GPU.
    pub cpu_stands_in: bool,
    /// Why no GPU may be used.
    pub gpu_ruled_out: Option<String>,
}

/// What serves `gpu(0)`, or the CPU where nothing does.
#[derive(Clone, Debug)]
pub struct Status {
    pub backend: &'static str,
    pub description: String,
    /// Why it is not a GPU.
    pub note: Option<String>,
}

/// Where a buffer really lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Processor {
    Cpu,
    /// By its number among the real GPUs.
    Gpu(u8),
}

/// Blocks until the future has finished.
pub type Waiter = fn(Pin<Box<dyn Future<Output = ()>>>);

thread_local! {
    static SETTINGS: RefCell<Settings> = RefCell::default();
    static WAITER: Cell<Waiter> = Cell::new(pollster::block_on);
    static SPAWNER: Cell<Option<Waiter>> = const { Cell::new(None) };
    static CPU: Rc<Cpu> = Rc::new(Cpu::new());
    /// `None` until a GPU is first wanted, since looking for one costs tens of milliseconds.
    static GPU: RefCell<Option<Result<Rc<Gpus>>>> = const { RefCell::new(None) };
}

pub fn set_waiter(waiter: Waiter) {
    WAITER.set(waiter);
}

/// For a host that cannot block, and runs futures in the background with `spawn`. A flush that has to wait for a GPU
/// then goes on there, and the blocking reads give an error.
pub fn never_block(spawn: Waiter) {
    WAITER.set(drop);
    SPAWNER.set(Some(spawn));
}

/// Runs a future to its end. The waiter is used only if the future really has to wait.
pub(crate) fn wait<T: 'static>(future: impl Future<Output = Result<T>> + 'static) -> Result<T> {
    let mut future = Box::pin(future);
    if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        return result;
    }
    let outcome = Rc::new(Cell::new(None));
    let sender = Rc::clone(&outcome);
    WAITER.get()(Box::pin(async move { sender.set(Some(future.await)) }));
    outcome.take().unwrap_or_else(|| Err(Error::Device("this host cannot wait for the GPU".into())))
}

/// Call before making any array.
pub fn configure(settings: Settings) -> Result<()> {
    let choice = settings.choice;
    ensure!(
        GPU.with_borrow(|gpu| !matches!(gpu, Some(Ok(_)))),
        Device,
        "the device cannot be changed once a GPU is in use"
    );
    SETTINGS.set(settings);
    GPU.set(None);
    if choice.takes_every_context() {
        gpus()?;
    }
    Ok(())
}

/// As [`configure`] with [`Choice::WebGpu`], without blocking. On an error, nothing has changed.
#[cfg(feature = "webgpu")]
pub async fn open_webgpu(allow_software: bool) -> Result<()> {
    let gpus = Gpus::only(Rc::new(gradbook_kernels::webgpu::WebGpu::request(allow_software).await?))?;
    configure(Settings::default())?;
    SETTINGS.with_borrow_mut(|settings| settings.choice = Choice::WebGpu);
    GPU.set(Some(Ok(Rc::new(gpus))));
    Ok(())
}

fn gpus() -> Result<Rc<Gpus>> {
    if let Some(found) = GPU.with_borrow(Clone::clone) {
        return found;
    }
    let Settings { choice, gpu_ruled_out, .. } = SETTINGS.with_borrow(Clone::clone);
    let found = match gpu_ruled_out {
        Some(reason) if choice != Choice::Cpu => Err(Error::Device(reason)),
        _ => Gpus::find(choice).map(Rc::new),
    };
    GPU.set(Some(found.clone()));
    found
}

fn gpus_in_use() -> Option<Rc<Gpus>> {
    GPU.with_borrow(|found| found.as_ref()?.as_ref().ok().cloned())
}

pub fn gpu_count() -> usize {
    let (offered, stands_in) = SETTINGS.with_borrow(|settings| (settings.gpus, settings.cpu_stands_in));
    offered.unwrap_or_else(|| if stands_in { 1 } else { gpus().map_or(0, |gpus| gpus.count()) })
}

pub fn status() -> Result<Status> {
    let (backend, note) = match gpus().and_then(|gpus| gpus.get(0)) {
        Ok(backend) => (backend, None),
        Err(reason) => (Processor::Cpu.backend()?, Some(reason.to_string())),
    };
    Ok(Status { backend: backend.name(), description: backend.description(), note })
}

/// Starts all recorded work, and finishes the CPU's.
pub fn flush() -> Result<()> {
    let started = start();
    CPU.with(|cpu| cpu.finish());
    started
}

/// Starts all recorded work.
pub(crate) fn start() -> Result<()> {
    match SPAWNER.get() {
        None => wait(graph::flush())?,
        Some(spawn) => {
            let mut work = Box::pin(graph::flush());
            match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(result) => result?,
                // A failure stays with its nodes, so whoever reads them gets it.
                Poll::Pending => spawn(Box::pin(async { drop(work.await) })),
            }
        }
    }
    CPU.with(|cpu| cpu.submit());
    if let Some(gpus) = gpus_in_use() {
        gpus.opened().for_each(|gpu| gpu.submit());
    }
    Ok(())
}

/// Runs `work` with a kernel for each primitive, which is slow, and shows what fusing must not change.
pub fn unfused<T>(work: impl FnOnce() -> T) -> T {
    let previous = graph::set_unfused(true);
    let result = work();
    graph::set_unfused(previous);
    result
}

/// Runs all recorded work, and blocks until it has finished.
pub fn wait_all() -> Result<()> {
    flush()?;
    let Some(gpus) = gpus_in_use() else { return Ok(()) };
    gpus.opened().try_for_each(|gpu| wait(gpu.read(&gpu.allocate(4)?, 0..4)).map(drop))
}

impl Processor {
    /// The processor that serves `device`, or an error if the device does not exist.
    pub fn of(device: Device) -> Result<Self> {
        match device {
            Device::Cpu(_) if SETTINGS.with_borrow(|settings| settings.choice.takes_every_context()) => {
                Ok(Self::Gpu(0))
            }
            Device::Host | Device::Cpu(_) => Ok(Self::Cpu),
            Device::Gpu(id) => match (gpu_count(), gpus()) {
                (count, found) if (id as usize) < count => {
                    Ok(found.map_or(Self::Cpu, |gpus| Self::Gpu((id as usize % gpus.count()) as u8)))
                }
                (0, Err(reason)) => {
                    bail!(Device, "{device} is not available: {reason}. `--gpus N` lets the CPU stand in")
                }
                (count, _) => bail!(Device, "{device} is not available: the number of GPUs is {count}"),
            },
        }
    }

    /// This processor, or the CPU if it lacks one of the dtypes.
    pub fn supporting(self, dtypes: impl IntoIterator<Item = DType>) -> Result<Self> {
        if self == Self::Cpu {
            return Ok(self);
        }
        let backend = self.backend()?;
        Ok(if dtypes.into_iter().all(|dtype| backend.supports(dtype)) { self } else { Self::Cpu })
    }

    pub fn backend(self) -> Result<Rc<dyn Backend>> {
        match self {
            Self::Cpu => Ok(CPU.with(Rc::<Cpu>::clone)),
            Self::Gpu(number) => gpus()?.get(number.into()),
        }
    }
}
