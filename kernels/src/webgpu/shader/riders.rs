//! Lets small element-wise kernels, such as the updates of a model's parameters, ride in another kernel's dispatch.

use super::body;
use super::builder::Shader;
use crate::ir::{Instr, Kernel, Slot};

/// A longer kernel is worth a dispatch of its own, whose threads hold no other kernel's registers.
const LONGEST_RIDER: usize = 1 << 16;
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

/// The kernels as parties, in an order that gives the same results.
pub fn share_dispatches(kernels: &[Kernel], most_slots: usize) -> Vec<Party<'_>> {
    let mut parties: Vec<Party> = Vec::new();
    for kernel in kernels {
        let own = Party::new(kernel);
        let may_ride = kernel.routine.is_none() && kernel.reduce.is_none() && kernel.len <= LONGEST_RIDER;
        let passed = parties.iter_mut().rev().take(REACH).take_while(|party| may_ride && party.is_independent_of(&own));
        let roomy = passed.filter(|party| party.slots.len() + own.slots.len() <= most_slots);
        // A routine's shader is slow to compile, so it is better left as other kernels have it.
        match roomy.min_by_key(|party| party.host.routine.is_some()) {
            Some(party) => {
                party.riders.push(kernel);
                own.slots.into_iter().for_each(|used| party.note(used));
            }
            None => parties.push(own),
        }
    }
    parties
}

/// Defines `fn ride(i: u32)`, which computes element `i` of each rider, and gives the length of the longest.
pub fn define(shader: &mut Shader, riders: &[&Kernel]) -> usize {
    let mut statements = String::new();
    for rider in riders {
        statements += &format!("if i < {} {{\n{}}}\n", shader.number(rider.len), body::print(shader, rider));
    }
    shader.define(&format!("fn ride(i: u32) {{\n{statements}}}"));
    riders.iter().map(|rider| rider.len).max().unwrap_or(0)
}
