//! Hands a routine its operands.

use super::layout::Layout;
use super::matmul::split::Finished;
use super::memory::Frame;
use super::{conv, matmul, pooling, scatter};
use crate::ir::{Routine, RoutineCall, View};
use crate::{DType, Result, bail};
use std::ops::Range;

pub(super) struct CompiledRoutine {
    call: RoutineCall,
    first_layout: Layout,
    typed_run: unsafe fn(&Self, Frame, Finished),
}

impl CompiledRoutine {
    pub fn new(call: &RoutineCall) -> Result<Self> {
        let typed_run: unsafe fn(&Self, Frame, Finished) = match (&call.routine, call.operands[0].dtype) {
            (Routine::Scatter(_), DType::I32) => Self::scatter::<i32>,
            (Routine::Scatter(_), DType::I64) => Self::scatter::<i64>,
            (_, DType::F32) => Self::run_real::<f32>,
            (_, DType::F64) => Self::run_real::<f64>,
            (routine, dtype) => bail!(Type, "cpu: {routine:?} does not take {dtype}"),
        };
        Ok(Self { call: call.clone(), first_layout: Layout::of(&call.operands[0]), typed_run })
    }

    /// # Safety
    /// The frame holds the operands and the staging slot, and `finished` writes to no operand.
    pub unsafe fn run(&self, frame: Frame, finished: Finished) {
        // SAFETY: the caller's promise, and `new` matched the type to the operands.
        unsafe { (self.typed_run)(self, frame, finished) }
    }

    /// Computes the results that some rows of a stage hold, on this thread.
    ///
    /// # Safety
    /// As for [`Self::run`], and the routine and the range are ones that a stage allows.
    pub unsafe fn run_part(&self, frame: Frame, results: Range<usize>, finished: Finished) {
        // SAFETY: the caller's promise.
        unsafe {
            match self.call.operands[0].dtype {
                DType::F32 => self.product::<f32>(frame, Some(results), finished),
                _ => self.product::<f64>(frame, Some(results), finished),
            }
        }
    }

    /// Of one result, roughly, in the units of [`super::threads::split`].
    pub fn cost(&self) -> usize {
        let terms = match &self.call.routine {
            Routine::Matmul => self.call.operands[0].shape[2],
            Routine::Conv(g) | Routine::ConvInputGradient(g) => g.in_channels / g.groups * g.window[0] * g.window[1],
            Routine::ConvWeightGradient(g) => g.batch * g.output()[0] * g.output()[1],
            Routine::Pool(_) | Routine::PoolGradient(_) | Routine::Scatter(_) => 8,
        };
        terms / 2
    }

    unsafe fn product<T: matmul::Real>(&self, frame: Frame, part: Option<Range<usize>>, finished: Finished) {
        let operands = &self.call.operands;
        let [a, b] = [&operands[0], &operands[1]].map(|view| matmul::Operand::<T> {
            start: frame.origin(view).get(),
            strides: [view.strides[0], view.strides[1], view.strides[2]],
        });
        let (left, out) = (&operands[0].shape, frame.slots[self.call.staging].get());
        let dims = [left[0], left[1], left[2], operands[1].shape[2]];
        // SAFETY: as for `run`.
        unsafe {
            match part {
                Some(results) => matmul::run_part(dims, a, b, out, results, finished),
                None => matmul::run(dims, a, b, out, finished),
            }
        }
    }

    unsafe fn run_real<T: matmul::Real + pooling::Sample + scatter::Summand>(&self, frame: Frame, finished: Finished) {
        let operands = &self.call.operands;
        let staging = frame.slots[self.call.staging];
        // SAFETY: as for `run`. The IR gives these operands, contiguous where a slice is made of them.
        unsafe {
            let dense = |operand: usize| contiguous::<T>(frame, &operands[operand]);
            match &self.call.routine {
                Routine::Matmul => self.product::<T>(frame, None, finished),
                Routine::Conv(geometry) => conv::forward(geometry, dense(0), dense(1), staging.get(), finished),
                Routine::ConvInputGradient(geometry) => {
                    conv::input_gradient(geometry, dense(0), dense(1), staging.get(), finished);
                }
                Routine::ConvWeightGradient(geometry) => {
                    conv::weight_gradient(geometry, dense(0), dense(1), staging.get(), finished);
                }
                Routine::Pool(geometry) => pooling::forward(geometry, dense(0), staging, finished),
                Routine::PoolGradient(geometry) => {
                    let x = if operands.len() > 1 { dense(1) } else { &[] };
                    pooling::gradient(geometry, dense(0), x, staging, finished);
                }
                Routine::Scatter(_) => self.scatter::<T>(frame, finished),
            }
        }
    }

    unsafe fn scatter<T: scatter::Summand>(&self, frame: Frame, finished: Finished) {
        let (Routine::Scatter(mode), [base, index, updates]) = (&self.call.routine, &self.call.operands[..]) else {
            unreachable!("a scatter has three operands");
        };
        // SAFETY: as for `run`.
        unsafe {
            let scatter = scatter::Scatter::<T> {
                mode: *mode,
                shape: [base.shape[0], base.shape[1], base.shape[2]],
                base: (frame.origin(base), &self.first_layout),
                index: contiguous(frame, index),
                updates: contiguous(frame, updates),
            };
            scatter.run(frame.slots[self.call.staging], finished);
        }
    }
}

/// # Safety
/// The view is contiguous, holds `T`, and is not written while the slice lives.
unsafe fn contiguous<'a, T>(frame: Frame<'a>, view: &View) -> &'a [T] {
    // SAFETY: the caller's promise.
    unsafe { frame.origin(view).slice(view.element_count()) }
}
