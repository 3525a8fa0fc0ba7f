//! The back ends of this thread, which of them serves each device, and how to wait for them.

use crate::{DType, Device, Error, Result, bail, ensure, graph};
use gradbook_kernels::Backend;
use gradbook_kernels::cpu::Cpu;
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::str::FromStr;
use std::task::{Context, Poll, Waker};

/// `Auto` leaves CPU contexts on the CPU and gives GPU contexts a hardware adapter.
/// Any other choice puts every context on that back end, software adapters included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    #[default]
    Auto,
    Cpu,
    WebGpu,
    Cuda,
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
    /// How many logical GPUs to offer. By default, one if a GPU back end is in use or the CPU stands in.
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
    Gpu,
}

/// Blocks until the future has finished.
pub type Waiter = fn(Pin<Box<dyn Future<Output = ()>>>);

thread_local! {
    static SETTINGS: RefCell<Settings> = RefCell::default();
    static WAITER: Cell<Waiter> = Cell::new(pollster::block_on);
    static CPU: Rc<dyn Backend> = Rc::new(Cpu::new());
    /// `None` until a GPU is first wanted, since looking for one costs tens of milliseconds.
    static GPU: RefCell<Option<Result<Rc<dyn Backend>>>> = const { RefCell::new(None) };
}

pub fn set_waiter(waiter: Waiter) {
    WAITER.set(waiter);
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
    ensure!(choice != Choice::Cuda, Unsupported, "the cuda device is not supported yet: use webgpu or cpu");
    ensure!(
        GPU.with_borrow(|gpu| !matches!(gpu, Some(Ok(_)))),
        Device,
        "the device cannot be changed once a GPU is in use"
    );
    SETTINGS.set(settings);
    GPU.set(None);
    if choice == Choice::WebGpu {
        gpu()?;
    }
    Ok(())
}

fn gpu() -> Result<Rc<dyn Backend>> {
    if let Some(found) = GPU.with_borrow(Clone::clone) {
        return found;
    }
    let Settings { choice, gpu_ruled_out, .. } = SETTINGS.with_borrow(Clone::clone);
    let found = match (choice, gpu_ruled_out) {
        (Choice::Cpu, _) => Err(Error::Device("the CPU was chosen".into())),
        (_, Some(reason)) => Err(Error::Device(reason)),
        (_, None) => request_gpu(choice == Choice::WebGpu),
    };
    GPU.set(Some(found.clone()));
    found
}

#[cfg(feature = "webgpu")]
fn request_gpu(allow_software: bool) -> Result<Rc<dyn Backend>> {
    Ok(Rc::new(wait(gradbook_kernels::webgpu::WebGpu::request(allow_software))?))
}

#[cfg(not(feature = "webgpu"))]
fn request_gpu(_allow_software: bool) -> Result<Rc<dyn Backend>> {
    bail!(Device, "this build has no WebGPU back end")
}

pub fn gpu_count() -> usize {
    let (gpus, stands_in) = SETTINGS.with_borrow(|settings| (settings.gpus, settings.cpu_stands_in));
    gpus.unwrap_or_else(|| usize::from(stands_in || gpu().is_ok()))
}

pub fn status() -> Result<Status> {
    let (backend, note) = match gpu() {
        Ok(backend) => (backend, None),
        Err(reason) => (CPU.with(Rc::clone), Some(reason.to_string())),
    };
    Ok(Status { backend: backend.name(), description: backend.description(), note })
}

/// Starts all recorded work.
pub fn flush() -> Result<()> {
    wait(graph::flush())?;
    if let Some(Ok(gpu)) = GPU.with_borrow(Clone::clone) {
        gpu.submit();
    }
    Ok(())
}

/// Runs all recorded work, and blocks until it has finished.
pub fn wait_all() -> Result<()> {
    flush()?;
    match GPU.with_borrow(Clone::clone) {
        Some(Ok(gpu)) => wait(gpu.read(&gpu.allocate(4)?, 0..4)).map(drop),
        _ => Ok(()),
    }
}

impl Processor {
    /// The processor that serves `device`, or an error if the device does not exist.
    pub fn of(device: Device) -> Result<Self> {
        match device {
            Device::Cpu(_) if SETTINGS.with_borrow(|settings| settings.choice == Choice::WebGpu) => Ok(Self::Gpu),
            Device::Host | Device::Cpu(_) => Ok(Self::Cpu),
            Device::Gpu(id) => match (gpu_count(), gpu()) {
                (count, found) if (id as usize) < count => Ok(if found.is_ok() { Self::Gpu } else { Self::Cpu }),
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
            Self::Cpu => Ok(CPU.with(Rc::clone)),
            Self::Gpu => gpu(),
        }
    }
}
