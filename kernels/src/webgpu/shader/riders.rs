//! Lets small kernels, such as the gradients of biases and the updates of parameters, ride in another kernel's dispatch.

use super::body;
use super::builder::{Resource, Shader};
use crate::DType;
use crate::ir::{Instr, Kernel, Reduce, ReduceOp, Slot};

/// A longer kernel is worth a dispatch of its own, whose threads hold no other kernel's registers.
const LONGEST_RIDER: usize = 1 << 16;
/// One thread adds up all the terms of a rider's sum, which is slower and less accurate than a tree if they are many.
const LONGEST_SUM: usize = 128;
/// How many dispatches back a place is looked for.
const REACH: usize = 16;

/// Kernels that may run at once, since none writes a slot that another uses.
pub struct Party<'a> {
    pub host: &'a Kernel,
    pub riders: Vec<&'a Kernel>,
    /// Each once, and whether it is written.
    slots: Vec<(Slot, bool)>,
}

impl<'a> Party<'a> {
    fn new(host: &'a Kernel) -> Self {
        let loads = host.body.iter().filter_map(|instr| match instr {
            Instr::Load(view) | Instr::Gather { view, .. } => Some(view),
            _ => None,
        });
        let read = loads.chain(host.routine.iter().flat_map(|call| &call.operands)).map(|view| (view.slot, false));
        let results = host.reduce.iter().flat_map(|reduce| &reduce.results).map(|result| result.slot);
        let staging = host.routine.iter().map(|call| call.staging);
        let written = host.stores.iter().map(|store| store.view.slot).chain(results).chain(staging);
        let mut party = Self { host, riders: Vec::new(), slots: Vec::new() };
        written.map(|slot| (slot, true)).chain(read).for_each(|used| party.note(used));
        party
    }

    fn note(&mut self, used: (Slot, bool)) {
        if self.slots.iter().all(|&(slot, _)| slot != used.0) {
            self.slots.push(used);
        }
    }

    fn is_independent_of(&self, other: &Self) -> bool {
        self.slots.iter().all(|ours| other.slots.iter().all(|theirs| ours.0 != theirs.0 || !(ours.1 || theirs.1)))
    }
}

fn may_ride(kernel: &Kernel) -> bool {
    let is_short_sum = |reduce: &Reduce| {
        let dtypes = kernel.dtypes();
        let mut results = reduce.results.iter().map(|result| (result.op, dtypes[result.value]));
        reduce.extent <= LONGEST_SUM && results.all(|result| result == (ReduceOp::Sum, DType::F32))
    };
    kernel.routine.is_none() && kernel.len <= LONGEST_RIDER && kernel.reduce.as_ref().is_none_or(is_short_sum)
}

/// The kernels as parties, in an order that gives the same results.
pub fn share_dispatches(kernels: &[Kernel], most_slots: usize) -> Vec<Party<'_>> {
    let mut parties: Vec<Party> = Vec::new();
    for kernel in kernels {
        let own = Party::new(kernel);
        let rides = may_ride(kernel);
        // A kernel that cannot ride takes over a party that can.
        let passed = parties.iter_mut().rev().take(REACH).take_while(|party| party.is_independent_of(&own));
        let roomy = passed.filter(|party| party.slots.len() + own.slots.len() <= most_slots);
        // A routine's shader is slow to compile, so it is better left as other kernels have it.
        match roomy.filter(|party| rides || may_ride(party.host)).min_by_key(|party| party.host.routine.is_some()) {
            Some(party) => {
                party.riders.push(if rides { kernel } else { std::mem::replace(&mut party.host, kernel) });
                own.slots.into_iter().for_each(|used| party.note(used));
            }
            None => parties.push(own),
        }
    }
    parties
}

fn outputs(rider: &Kernel) -> usize {
    rider.reduce.as_ref().map_or(rider.len, |reduce| reduce.outer * reduce.inner)
}

/// The statements that compute sum `i` of each of a rider's results.
fn print_sums(shader: &mut Shader, rider: &Kernel, reduce: &Reduce) -> String {
    let (extent, inner, body) = (shader.number(reduce.extent), shader.number(reduce.inner), body::print(shader, rider));
    let (mut begin, mut add, mut end) = (String::new(), String::new(), String::new());
    for (number, result) in reduce.results.iter().enumerate() {
        begin += &format!("var total{number} = 0.0;\n");
        add += &format!("total{number} += r{};\n", result.value);
        end += &shader.store(Resource::Slot(result.slot), DType::F32, "i", &format!("total{number}"));
    }
    format!(
        "{begin}let first = i / {inner} * {inner} * {extent} + i % {inner};
        for (var term = 0u; term < {extent}; term++) {{
            let i = first + term * {inner};
            {body}{add}
        }}
        {end}"
    )
}

/// Defines `fn ride(i: u32)`, which computes output `i` of each rider, and gives the most outputs that one has.
pub fn define(shader: &mut Shader, riders: &[&Kernel]) -> usize {
    let mut statements = String::new();
    for rider in riders {
        let own = match &rider.reduce {
            Some(reduce) => print_sums(shader, rider, reduce),
            None => body::print(shader, rider),
        };
        statements += &format!("if i < {} {{\n{own}}}\n", shader.number(outputs(rider)));
    }
    shader.define(&format!("fn ride(i: u32) {{\n{statements}}}"));
    riders.iter().map(|rider| outputs(rider)).max().unwrap_or(0)
}
