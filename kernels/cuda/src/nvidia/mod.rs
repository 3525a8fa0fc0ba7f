//! NVIDIA's libraries. cudarc supplies their types and signatures, but its loader takes no path, knows one major
//! version and panics on whatever is missing. So each library's functions are looked up here, all before any is used.

pub mod blas;
pub mod dnn;
pub mod driver;
pub mod nvrtc;
mod search;

pub use search::Search;

/// Declares a table of a library's functions. The compiler checks each against cudarc's function of that name.
/// They return plain numbers, since a newer library may return a code that cudarc's enums lack.
macro_rules! functions {
    ($($name:ident($($argument:ty),*);)*) => {
        #[allow(non_snake_case)]
        pub struct Functions {
            $($name: unsafe extern "C" fn($($argument),*) -> u32,)*
        }

        impl Functions {
            fn of(library: &'static libloading::Library) -> gradbook_kernels::Result<Self> {
                $(let _: unsafe fn($($argument),*) -> _ = $name;)*
                // SAFETY: the signatures are those of NVIDIA's headers.
                unsafe { Ok(Self { $($name: super::symbol(library, stringify!($name))?,)* }) }
            }
        }
    };
}
use functions;

/// Calls a function of a table, whose `check` turns the status into a `Result`.
macro_rules! call {
    ($table:expr, $name:ident($($argument:expr),* $(,)?)) => {
        $table.check(stringify!($name), ($table.$name)($($argument),*))
    };
}
use call;

/// # Safety
/// `F` is the function's type.
unsafe fn symbol<F: Copy>(library: &'static libloading::Library, name: &str) -> gradbook_kernels::Result<F> {
    // SAFETY: the caller's promise, and the library is never unloaded.
    let found = unsafe { library.get::<F>(name.as_bytes()) };
    found
        .map(|function| *function)
        .map_err(|_| gradbook_kernels::Error::Device(format!("it is too old to have {name}")))
}

/// A library's object, which is destroyed when this is dropped.
struct Owned<T: Copy> {
    raw: T,
    destroy: unsafe extern "C" fn(T) -> u32,
}

impl<T> Owned<*mut T> {
    /// `create` must write an object that `destroy` takes, if it succeeds.
    fn new(
        destroy: unsafe extern "C" fn(*mut T) -> u32,
        create: impl FnOnce(&mut *mut T) -> gradbook_kernels::Result<()>,
    ) -> gradbook_kernels::Result<Self> {
        let mut raw = std::ptr::null_mut();
        create(&mut raw)?;
        Ok(Self { raw, destroy })
    }
}

impl<T: Copy> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: the object is live, and this is its only owner. Nothing can be done about a failure.
        unsafe { (self.destroy)(self.raw) };
    }
}

/// How a library may multiply float32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Full,
    /// The user lets tensor cores round the operands to 10 bits.
    Tf32,
    /// The operands were float16, so tensor cores lose nothing.
    Half,
}

/// A routine that a library is ready to compute.
pub trait Prepared {
    fn workspace_bytes(&self) -> usize;

    /// Queues it on the context's stream.
    ///
    /// # Safety
    /// The addresses are 256-byte aligned, and hold the arrays that it was prepared for.
    unsafe fn run(&self, operands: &[u64], result: u64, workspace: u64) -> gradbook_kernels::Result<()>;
}

/// The factors of a routine's new and old results, which the libraries read from the host in the routine's dtype.
fn one_and_zero(dtype: gradbook_kernels::DType) -> [*const std::ffi::c_void; 2] {
    static SINGLES: [f32; 2] = [1.0, 0.0];
    static DOUBLES: [f64; 2] = [1.0, 0.0];
    let is_double = dtype == gradbook_kernels::DType::F64;
    [0, 1].map(|at| if is_double { (&raw const DOUBLES[at]).cast() } else { (&raw const SINGLES[at]).cast() })
}
