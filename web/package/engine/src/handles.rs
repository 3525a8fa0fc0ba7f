//! The tensors that JavaScript holds. A handle is a place in this table times 16, plus the dtype's number.

use crate::failure::Outcome;
use gradbook_core::autograd::{self, GradReq};
use gradbook_core::shape::Tuple;
use gradbook_core::{Array, Error, Result, Tensor, ensure};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

pub type Handle = u32;

const DTYPE_BITS: u32 = 4;

enum Slot {
    Free,
    Constant(Tensor),
    Variable(Array),
}

#[derive(Default)]
struct Table {
    slots: Vec<Slot>,
    free: Vec<usize>,
    /// The places that have been filled since recording began.
    recorded: Vec<usize>,
}

thread_local! {
    static TABLE: RefCell<Table> = RefCell::default();
}

fn place_of(handle: Handle) -> usize {
    (handle >> DTYPE_BITS) as usize
}

fn fill(slot: Slot, dtype: gradbook_core::DType) -> Handle {
    TABLE.with_borrow_mut(|table| {
        let place = table.free.pop().unwrap_or_else(|| {
            table.slots.push(Slot::Free);
            table.slots.len() - 1
        });
        table.slots[place] = slot;
        if autograd::is_recording() {
            table.recorded.push(place);
        }
        (place as u32) << DTYPE_BITS | dtype as u32
    })
}

pub fn hold(tensor: Tensor) -> Handle {
    let dtype = tensor.dtype();
    fill(Slot::Constant(tensor), dtype)
}

pub fn tensor(handle: Handle) -> Result<Tensor> {
    TABLE.with_borrow(|table| match table.slots.get(place_of(handle)) {
        Some(Slot::Constant(tensor)) => Ok(tensor.clone()),
        Some(Slot::Variable(array)) => array.tensor(),
        _ => Err(Error::Value("this tensor was disposed".into())),
    })
}

pub fn tensors(handles: &[Handle]) -> Result<Vec<Tensor>> {
    handles.iter().map(|&handle| tensor(handle)).collect()
}

pub fn count() -> usize {
    TABLE.with_borrow(|table| table.slots.len() - table.free.len())
}

/// Takes the tensors that outlive a recording off the tape, which would otherwise grow from step to step.
pub fn detach_recorded() {
    TABLE.with_borrow_mut(|Table { slots, recorded, .. }| {
        for place in recorded.drain(..) {
            if let Slot::Constant(tensor) = &mut slots[place] {
                *tensor = tensor.detach();
            }
        }
    });
}

/// An array with these elements that gradients are taken of.
pub fn differentiable(value: &Tensor) -> Result<Array> {
    let array = Array::new(value.detach());
    array.attach_grad(Array::new(value.full_like(0.0)), GradReq::Write)?;
    Ok(array)
}

#[wasm_bindgen]
pub fn release(handle: Handle) {
    TABLE.with_borrow_mut(|table| {
        if let Some(slot @ (Slot::Constant(_) | Slot::Variable(_))) = table.slots.get_mut(place_of(handle)) {
            *slot = Slot::Free;
            table.free.push(place_of(handle));
        }
    });
}

#[wasm_bindgen]
pub fn shape(handle: Handle) -> Outcome<Vec<usize>> {
    Ok(tensor(handle)?.shape().to_vec())
}

/// A second handle on the same elements, which with `detached` no gradient flows through.
#[wasm_bindgen]
pub fn share(handle: Handle, detached: bool) -> Outcome<Handle> {
    let shared = tensor(handle)?;
    Ok(hold(if detached { shared.detach() } else { shared }))
}

#[wasm_bindgen]
pub fn variable(initial: Handle) -> Outcome<Handle> {
    let value = tensor(initial)?;
    let array = if value.dtype().is_float() { differentiable(&value)? } else { Array::new(value.detach()) };
    Ok(fill(Slot::Variable(array), value.dtype()))
}

/// Gives a variable new elements, which are cast to its dtype. What was recorded keeps the old ones.
#[wasm_bindgen]
pub fn assign(variable: Handle, source: Handle) -> Outcome<()> {
    let value = tensor(source)?.detach();
    Ok(TABLE.with_borrow(|table| {
        let Some(Slot::Variable(array)) = table.slots.get(place_of(variable)) else {
            return Err(Error::Type("assign: only a variable can be assigned to".into()));
        };
        let (own, given) = (Tuple(array.shape()), Tuple(value.shape()));
        ensure!(own.0 == given.0, Value, "assign: the variable has shape {own}, and the value {given}");
        autograd::with_recording(false, || array.assign(&value))
    })?)
}
