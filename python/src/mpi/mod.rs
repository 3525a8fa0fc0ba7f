//! `_gradbook_mpi`: the collectives under `dist_sync`. faces/_gradbook_mpi.pyi documents it.

mod world;

pub(crate) use _gradbook_mpi::module_def;

use rustpython_vm::{PyResult, VirtualMachine};
use std::cell::RefCell;
use world::World;

thread_local! {
    static WORLD: RefCell<Option<World>> = const { RefCell::new(None) };
}

fn with_world<T>(vm: &VirtualMachine, work: impl FnOnce(&World) -> Result<T, String>) -> PyResult<T> {
    let outcome = WORLD.with_borrow_mut(|world| match world {
        Some(world) => work(world),
        None => work(world.insert(World::join()?)),
    });
    outcome.map_err(|reason| vm.new_runtime_error(reason))
}

/// Call on Python's thread when the program has succeeded. One that failed just exits, so that `mpirun` ends the job.
pub fn leave_workers() -> Result<(), String> {
    WORLD.take().map_or(Ok(()), World::leave)
}

#[rustpython_vm::pymodule]
mod _gradbook_mpi {
    use super::with_world;
    use rustpython_vm::builtins::PyUtf8StrRef;
    use rustpython_vm::function::ArgBytesLike;
    use rustpython_vm::{PyResult, VirtualMachine};

    #[pyfunction]
    fn join(vm: &VirtualMachine) -> PyResult<(i32, i32)> {
        with_world(vm, |world| Ok((world.rank, world.size)))
    }

    #[pyfunction]
    fn barrier(vm: &VirtualMachine) -> PyResult<()> {
        with_world(vm, super::World::barrier)
    }

    #[pyfunction]
    fn broadcast(data: ArgBytesLike, subject: i64, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        let mut bytes = data.with_ref(<[u8]>::to_vec);
        with_world(vm, |world| world.broadcast(&mut bytes, subject)).map(|()| bytes)
    }

    #[pyfunction]
    fn add_up(data: ArgBytesLike, dtype: PyUtf8StrRef, subject: i64, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        with_world(vm, |world| data.with_ref(|bytes| world.sum(bytes, dtype.as_str(), subject)))
    }
}
