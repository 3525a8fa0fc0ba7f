//! Moves elements between JavaScript, the host and the device.

use crate::DEVICE;
use crate::failure::{Failure, Outcome, reserve};
use crate::handles::{self, Handle};
use crate::operators::dtype_of;
use gradbook_core::{Device, Result, Tensor, ops};
use js_sys::Uint8Array;
use std::task::{Context, Poll, Waker};
use wasm_bindgen::prelude::*;

pub fn copied_in(source: &Uint8Array) -> Result<Vec<u8>> {
    let len = source.length() as usize;
    let mut bytes = reserve(len)?;
    source.copy_to_uninit(&mut bytes.spare_capacity_mut()[..len]);
    // SAFETY: the copy has filled that many bytes.
    unsafe { bytes.set_len(len) };
    Ok(bytes)
}

/// The future's result if it is there at once, as it is on the CPU, and otherwise a promise of it.
pub fn now_or_later(future: impl Future<Output = Result<JsValue>> + 'static) -> Outcome<JsValue> {
    let mut future = Box::pin(future);
    Ok(match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result?,
        Poll::Pending => {
            wasm_bindgen_futures::future_to_promise(async { Ok(future.await.map_err(Failure::from)?) }).into()
        }
    })
}

/// Checks that the elements fit in memory, since reading them allocates without a check.
pub fn room_to_read<'a>(tensors: impl IntoIterator<Item = &'a Tensor>, copies: usize) -> Result<()> {
    let bytes = tensors.into_iter().map(|tensor| tensor.len() * tensor.dtype().size()).fold(0, usize::saturating_add);
    reserve(bytes.saturating_mul(copies)).map(drop)
}

#[wasm_bindgen]
pub fn upload(bytes: &Uint8Array, dtype: u32, shape: &[usize]) -> Outcome<Handle> {
    Ok(handles::hold(Tensor::from_bytes(&copied_in(bytes)?, dtype_of(dtype)?, shape, DEVICE)?))
}

/// The elements' bytes, or a promise of them.
#[wasm_bindgen]
pub fn read(handle: Handle) -> Outcome<JsValue> {
    let tensor = handles::tensor(handle)?;
    room_to_read([&tensor], 1)?;
    let reading = tensor.read();
    now_or_later(async { Ok(Uint8Array::from(&reading.await?[..]).into()) })
}

/// The same elements on the host, or else on the device.
#[wasm_bindgen(js_name = moveTo)]
pub fn move_to(handle: Handle, host: bool) -> Outcome<Handle> {
    Ok(handles::hold(ops::to_device(&handles::tensor(handle)?, if host { Device::Host } else { DEVICE })?))
}

/// Runs all recorded work. It gives a promise if a transfer from the GPU has to be waited for.
#[wasm_bindgen]
pub fn settle() -> Outcome<JsValue> {
    // Reading anything that is not computed yet does that.
    let reading = Tensor::from_slice(&[0f32], &[], Device::Host)?.neg()?.read();
    now_or_later(async { reading.await.map(|_| JsValue::UNDEFINED) })
}
