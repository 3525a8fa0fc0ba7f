//! Collects the errors that a device reports, which a browser does only some time after the call.
//!
//! Work that failed leaves stale bytes in its buffers, and nothing tells which. So the first such error is final.

use crate::{Error, Result};
use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

type Verdict = Shared<LocalBoxFuture<'static, Result<()>>>;

/// Catches every kind of error while it lives. The innermost comes first, since scopes must close in that order.
struct Scopes([wgpu::ErrorScopeGuard; 3]);

impl Scopes {
    fn open(device: &wgpu::Device) -> Self {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let mut guards = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
        guards.reverse();
        Self(guards)
    }

    /// A lack of memory is reported ahead of the validation errors that follow from it.
    fn close(self) -> Verdict {
        let reports = self.0.map(wgpu::ErrorScopeGuard::pop);
        let verdict = async {
            for report in reports {
                report.await.map_or(Ok(()), |error| Err(translate(&error)))?;
            }
            Ok(())
        };
        verdict.boxed_local().shared()
    }
}

fn translate(error: &wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory("webgpu: the device is out of memory".to_owned()),
        _ => Error::Device(format!("webgpu: {error}")),
    }
}

pub struct Faults {
    device: wgpu::Device,
    first: Arc<OnceLock<Error>>,
    /// Open since the last call of [`Self::settle`].
    scopes: RefCell<Option<Scopes>>,
    /// Closed scopes of which nothing is known yet.
    awaited: RefCell<Vec<Verdict>>,
}

impl Faults {
    pub fn watch(device: &wgpu::Device) -> Self {
        let first = Arc::new(OnceLock::new());
        let (uncaptured, lost) = (Arc::clone(&first), Arc::clone(&first));
        device.on_uncaptured_error(Arc::new(move |error| _ = uncaptured.set(translate(&error))));
        device.set_device_lost_callback(move |reason, message| {
            _ = lost.set(Error::Device(format!("webgpu: the device was lost ({reason:?}): {message}")));
        });
        let scopes = RefCell::new(Some(Scopes::open(device)));
        Self { device: device.clone(), first, scopes, awaited: RefCell::default() }
    }

    /// Records a failure, and gives the first one that there was.
    pub fn fail(&self, error: Error) -> Error {
        self.first.get_or_init(|| error).clone()
    }

    /// Fails if any work is known to have failed.
    pub fn check(&self) -> Result<()> {
        self.first.get().cloned().map_or(Ok(()), Err)
    }

    /// Makes a resource. Where a failure is known at once, it is only this call's, and the device stays usable.
    pub fn attempt<T>(&self, create: impl FnOnce() -> T) -> Result<T> {
        let scopes = Scopes::open(&self.device);
        let resource = create();
        let verdict = scopes.close();
        match verdict.clone().now_or_never() {
            Some(known) => known?,
            None => self.awaited.borrow_mut().push(verdict),
        }
        Ok(resource)
    }

    /// Waits to hear whether every call so far has succeeded.
    pub fn settle(&self) -> impl Future<Output = Result<()>> + use<> {
        let mut awaited = self.awaited.borrow_mut();
        awaited.retain(|verdict| verdict.peek() != Some(&Ok(())));
        awaited.extend(self.scopes.take().map(Scopes::close));
        self.scopes.replace(Some(Scopes::open(&self.device)));
        let (verdicts, first) = (awaited.clone(), Arc::clone(&self.first));
        async move {
            for verdict in verdicts {
                if let Err(error) = verdict.await {
                    _ = first.set(error);
                }
            }
            first.get().cloned().map_or(Ok(()), Err)
        }
    }
}
