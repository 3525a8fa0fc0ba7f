//! Decides, for each kernel of a program, between our own code and NVIDIA's libraries.

use crate::Libraries;
use crate::card::Card;
use crate::nvidia::blas::Matrices;
use crate::nvidia::{Precision, Prepared};
use crate::source::{self, Launch, Lowering, Place};
use gradbook_kernels::ir::{BinaryOp, Instr, Kernel, Program, Routine, View};
use gradbook_kernels::{DType, Result};
use std::rc::Rc;

/// In multiply-adds. It is an estimate: no card has been measured.
const LARGE_WORK: usize = 1 << 22;

pub struct LibraryCall {
    pub prepared: Box<dyn Prepared>,
    pub operands: Vec<Place>,
    pub result: Place,
    pub workspace: Option<Place>,
}

pub enum Step {
    Launch(Launch),
    Call(LibraryCall),
}

#[derive(Default)]
pub struct Schedule {
    pub steps: Vec<Step>,
    /// Kernels run one after another, so they share it.
    pub scratch_bytes: usize,
}

impl Schedule {
    pub fn new(card: &Rc<Card>, program: &Program, libraries: Libraries) -> Result<Self> {
        let (mut schedule, mut halves) = (Self::default(), Halves(vec![0; program.slot_bytes.len()]));
        let largest_slot = program.slot_bytes.iter().copied().max().unwrap_or(0);
        for kernel in &program.kernels {
            let mut lowering = Lowering::new(kernel, largest_slot, card.context.processors);
            let precision = match &kernel.routine {
                Some(call) if call.operands.iter().all(|view| halves.holds(view)) => Precision::Half,
                _ if card.options.tf32 => Precision::Tf32,
                _ => Precision::Full,
            };
            if schedule.call_library(card, kernel, libraries, precision, &mut lowering).is_none() {
                lowering.kernel(kernel)?;
            }
            schedule.take_launches(&mut lowering);
            schedule.scratch_bytes = schedule.scratch_bytes.max(lowering.scratch_bytes);
            halves.note_writes(kernel);
        }
        Ok(schedule)
    }

    fn take_launches(&mut self, lowering: &mut Lowering) {
        self.steps.extend(lowering.launches.drain(..).map(Step::Launch));
    }

    /// Does nothing and gives `None`, unless a library takes the kernel's routine.
    fn call_library(
        &mut self,
        card: &Rc<Card>,
        kernel: &Kernel,
        libraries: Libraries,
        precision: Precision,
        lowering: &mut Lowering,
    ) -> Option<()> {
        let call = kernel.routine.as_ref()?;
        let (sizes @ [batch, _, n, k], dtype) = (source::product_sizes(call)?, call.operands[0].dtype);
        match libraries {
            Libraries::Never => return None,
            Libraries::ForLargeWork if kernel.len.saturating_mul(k) < LARGE_WORK => return None,
            _ => {}
        }
        let (views, mut bias) = ([&call.operands[0], &call.operands[1]], None);
        let (prepared, usable) = if call.routine == Routine::Matmul {
            let (blas, given) = (card.blas().ok()?, views.map(Matrices::of));
            let matrices =
                [0, 1].map(|at| given[at].unwrap_or(Matrices::dense(views[at].shape[1], views[at].shape[2])));
            let prepare = |biased| blas.prepare(sizes, matrices, dtype, precision, biased).ok();
            let fused = row_bias(kernel, n).filter(|_| batch == 1).and_then(|view| Some((view, prepare(true)?)));
            bias = fused.as_ref().map(|(view, _)| Place::Slot(view.slot));
            (fused.map(|(_, prepared)| prepared).or_else(|| prepare(false))?, given.map(|given| given.is_some()))
        } else {
            (card.dnn().ok()?.prepare(&call.routine, dtype, precision).ok()?, views.map(|view| view.offset.is_none()))
        };
        let place = |(view, usable): (&View, bool)| if usable { Place::Slot(view.slot) } else { lowering.packed(view) };
        let operands = views.into_iter().zip(usable).map(place).chain(bias).collect();
        let workspace =
            Some(prepared.workspace_bytes()).filter(|&bytes| bytes > 0).map(|bytes| lowering.scratch(bytes));
        let result = Place::Slot(call.staging);
        self.take_launches(lowering);
        self.steps.push(Step::Call(LibraryCall { prepared, operands, result, workspace }));
        if bias.is_none() && !matches!(source::staged_value(kernel), Some(Instr::Produced(_))) {
            lowering.epilogue(kernel, result, dtype, 1);
        }
        Some(())
    }
}

/// The vector that the kernel adds to each row of its product, if it does nothing else. cuBLASLt can add that itself.
/// Its ReLU is left unused, because the IR's maximum keeps a NaN and NVIDIA does not promise to.
fn row_bias(kernel: &Kernel, width: usize) -> Option<&View> {
    let &Instr::Binary(BinaryOp::Add, a, b) = source::staged_value(kernel)? else { return None };
    let ((Instr::Produced(_), Instr::Load(view)) | (Instr::Load(view), Instr::Produced(_))) =
        (&kernel.body[a], &kernel.body[b])
    else {
        return None;
    };
    (view.offset.is_none() && view.strides[..] == [0, 1] && view.shape[1] == width).then_some(view)
}

/// For each slot, how many of its first elements are float16 values widened to float32. The engine widens the operands
/// of a float16 product, and this is how we know that tensor cores may have them.
struct Halves(Vec<usize>);

impl Halves {
    fn holds(&self, view: &View) -> bool {
        let last: isize =
            view.shape.iter().zip(&view.strides).map(|(&size, &stride)| (size as isize - 1) * stride).sum();
        view.offset.is_none() && (last as usize) < self.0[view.slot]
    }

    fn note_writes(&mut self, kernel: &Kernel) {
        let reduced = kernel.reduce.iter().flat_map(|reduce| &reduce.results).map(|result| result.slot);
        reduced.chain(kernel.routine.as_ref().map(|call| call.staging)).for_each(|slot| self.0[slot] = 0);
        let dtypes = kernel.dtypes();
        for store in &kernel.stores {
            let widens =
                matches!(kernel.body[store.value], Instr::Cast(from, DType::F32) if dtypes[from] == DType::F16);
            let fills = store.view.offset.is_none() && store.view.is_contiguous();
            self.0[store.view.slot] = if widens && fills { kernel.len } else { 0 };
        }
    }
}
