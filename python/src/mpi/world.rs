//! The processes that `mpirun` started. Open MPI is loaded when it is first wanted, so the binary starts without it.

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

/// The name from Open MPI 3 to 5.
const LIBRARY: &str = if cfg!(target_os = "macos") { "libmpi.40.dylib" } else { "libmpi.so.40" };
const THREAD_FUNNELED: c_int = 1;
const IN_PLACE: *const c_void = std::ptr::without_provenance(1);
/// MPI counts in `int`. It is a multiple of every element's size.
const LARGEST_MESSAGE: usize = 1 << 30;

/// In Open MPI, a communicator, a type or an operation is the address of one of the library's variables.
type Handle = *mut c_void;
type Count = unsafe extern "C" fn(Handle, *mut c_int) -> c_int;

#[derive(Clone, Copy)]
enum Request {
    Leave,
    Barrier,
    Broadcast,
    SumFloat32,
    SumFloat64,
    SumInt64,
}

pub struct World {
    library: &'static Library,
    everyone: Handle,
    pub rank: c_int,
    pub size: c_int,
}

/// # Safety
/// `T` is the type of the symbol's address.
unsafe fn symbol<T: Copy>(library: &Library, name: &str) -> Result<T, String> {
    // SAFETY: the caller's promise.
    unsafe { library.get::<T>(name.as_bytes()) }.map(|found| *found).map_err(|_| format!("{LIBRARY} has no {name}"))
}

/// By default MPI ends the whole job on an error, and so returns none.
fn check(status: c_int) -> Result<(), String> {
    if status == 0 { Ok(()) } else { Err(format!("MPI failed with error {status}")) }
}

impl World {
    /// A process may join only once.
    pub fn join() -> Result<Self, String> {
        // SAFETY: the signatures are the MPI standard's. The library's plug-ins need its symbols, and it stays loaded.
        unsafe {
            let library = Library::open(Some(LIBRARY), RTLD_NOW | RTLD_GLOBAL).map_err(|_| {
                format!("{LIBRARY} cannot be loaded: install Open MPI (on Debian, openmpi-bin), or set LD_LIBRARY_PATH")
            })?;
            let library = &*Box::leak(Box::new(library));
            let mut world = Self { library, everyone: symbol(library, "ompi_mpi_comm_world")?, rank: 0, size: 0 };
            type Start = unsafe extern "C" fn(*mut c_int, *mut *mut *mut c_char, c_int, *mut c_int) -> c_int;
            check(symbol::<Start>(library, "MPI_Init_thread")?(null_mut(), null_mut(), THREAD_FUNNELED, &mut 0))?;
            check(symbol::<Count>(library, "MPI_Comm_rank")?(world.everyone, &mut world.rank))?;
            check(symbol::<Count>(library, "MPI_Comm_size")?(world.everyone, &mut world.size))?;
            Ok(world)
        }
    }

    fn reduce<T>(&self, values: &mut [T], element: &str, operation: &str) -> Result<(), String> {
        type Reduce = unsafe extern "C" fn(*const c_void, *mut c_void, c_int, Handle, Handle, Handle) -> c_int;
        // SAFETY: the signature is the standard's, and the callers name the type of `T`.
        unsafe {
            let reduce = symbol::<Reduce>(self.library, "MPI_Allreduce")?;
            let (element, operation) = (symbol(self.library, element)?, symbol(self.library, operation)?);
            values.chunks_mut(LARGEST_MESSAGE / size_of::<T>()).try_for_each(|part| {
                check(reduce(
                    IN_PLACE,
                    part.as_mut_ptr().cast(),
                    part.len() as c_int,
                    element,
                    operation,
                    self.everyone,
                ))
            })
        }
    }

    /// Waits for every rank, and fails on all unless they ask the same. Otherwise a rank that has finished early, or
    /// that sends other arrays, would leave the rest waiting for ever or summing the wrong things.
    fn agree(&self, request: Request, bytes: usize, subject: i64) -> Result<(), String> {
        let mine = [request as i64, bytes as i64, subject];
        // The greatest of each, and the complement of the least.
        let mut extremes = [mine, mine.map(|value| !value)];
        self.reduce(extremes.as_flattened_mut(), "ompi_mpi_int64_t", "ompi_mpi_op_max")?;
        match (extremes[0], extremes[1].map(|value| !value)) {
            (greatest, least) if greatest == least => Ok(()),
            (_, [least, ..]) if least == Request::Leave as i64 => {
                Err("one worker has finished while another still trains: all must take the same number of steps".into())
            }
            _ => {
                Err("the workers disagree: all must make the same calls, with the same keys, shapes and dtypes".into())
            }
        }
    }

    pub fn barrier(&self) -> Result<(), String> {
        self.agree(Request::Barrier, 0, 0)
    }

    /// Gives every rank the bytes of rank 0. `subject` is any number that the ranks must agree on.
    pub fn broadcast(&self, bytes: &mut [u8], subject: i64) -> Result<(), String> {
        self.agree(Request::Broadcast, bytes.len(), subject)?;
        type Broadcast = unsafe extern "C" fn(*mut c_void, c_int, Handle, c_int, Handle) -> c_int;
        // SAFETY: the signature is the standard's.
        unsafe {
            let broadcast = symbol::<Broadcast>(self.library, "MPI_Bcast")?;
            let byte = symbol(self.library, "ompi_mpi_byte")?;
            let mut parts = bytes.chunks_mut(LARGEST_MESSAGE);
            parts.try_for_each(|part| {
                check(broadcast(part.as_mut_ptr().cast(), part.len() as c_int, byte, 0, self.everyone))
            })
        }
    }

    /// The sum of every rank's elements.
    pub fn sum(&self, bytes: &[u8], dtype: &str, subject: i64) -> Result<Vec<u8>, String> {
        match dtype {
            "float32" => self.sum_as::<f32>(bytes, Request::SumFloat32, "ompi_mpi_float", subject),
            "float64" => self.sum_as::<f64>(bytes, Request::SumFloat64, "ompi_mpi_double", subject),
            "int64" => self.sum_as::<i64>(bytes, Request::SumInt64, "ompi_mpi_int64_t", subject),
            _ => Err(format!("{dtype} cannot be summed across workers")),
        }
    }

    fn sum_as<T: bytemuck::Pod>(
        &self,
        bytes: &[u8],
        request: Request,
        element: &str,
        subject: i64,
    ) -> Result<Vec<u8>, String> {
        self.agree(request, bytes.len(), subject)?;
        let mut values: Vec<T> = bytemuck::pod_collect_to_vec(bytes);
        self.reduce(&mut values, element, "ompi_mpi_op_sum")?;
        Ok(bytemuck::cast_slice(&values).to_vec())
    }

    pub fn leave(self) -> Result<(), String> {
        self.agree(Request::Leave, 0, 0)?;
        // SAFETY: the signature is the standard's, and no call can follow.
        unsafe { check(symbol::<unsafe extern "C" fn() -> c_int>(self.library, "MPI_Finalize")?()) }
    }
}
