//! Writes each group of steps as a kernel of the IR.

use super::fuse::Group;
use super::slots::Slots;
use super::stages::Stage;
use super::{Graph, NodeId, Operand, Source};
use crate::graph::Primitive;
use crate::layout::Layout;
use gradbook_kernels::ir::{
    self, ArgId, Instr, Kernel, Program, Reduce, Reduction, Reg, RoutineCall, Slot, Store, View,
};

/// The program, and the slot of each step's result if that is wanted.
pub(super) fn program(graph: &Graph, stages: &[Stage]) -> (Program, Vec<Option<Slot>>) {
    let mut slots = Slots::new(graph, stages.iter().flat_map(|stage| &stage.groups));
    let mut program = Program::default();
    for stage in stages {
        let first = program.kernels.len();
        slots.begin(stage.rows);
        for group in &stage.groups {
            slots.note_reads(group);
            if matches!(graph.steps[group.root].primitive, Primitive::Place(_)) {
                program.kernels.extend(prepare_base(graph, group, &mut slots));
            }
            let staging = assign_stores(graph, group, &mut slots);
            program.kernels.push(Writer::new(graph, &slots).group(group, staging));
            if let Some(slot) = staging.filter(|&slot| !slots.is_written_by(slot, group)) {
                slots.give_back(slot);
            }
            slots.release_after(group);
        }
        if stage.rows > 1 {
            program.stages.push(ir::Stage { kernels: first..program.kernels.len(), rows: stage.rows });
        }
    }
    let results = (0..graph.steps.len()).map(|step| graph.nodes[step].wanted.then(|| slots.of(step))).collect();
    (Program { slot_bytes: slots.bytes, ..program }, results)
}

/// Gives a `Place` its slot, and returns the kernel that copies its base there unless it is there already.
fn prepare_base(graph: &Graph, group: &Group, slots: &mut Slots) -> Option<Kernel> {
    let base = graph.base(group.root);
    let whole_base = base.filter(|base| graph.is_whole(base)).and_then(Operand::node);
    let reads_of = |base| group.steps.iter().flat_map(|&step| graph.reads(step)).filter(|read| read.0 == base).count();
    if whole_base.is_some_and(|base| reads_of(base) == 1 && slots.assign_in_place(group.root, base, group)) {
        return None;
    }
    slots.assign_fresh(group.root);
    let mut writer = Writer::new(graph, slots);
    let value = writer.operand(base?);
    writer.kernel.len = graph.nodes[group.root].len;
    writer.kernel.stores.push(Store { value, view: writer.dense(group.root) });
    Some(writer.kernel)
}

/// Gives the group's other results their slots, and returns its routine's staging slot.
fn assign_stores(graph: &Graph, group: &Group, slots: &mut Slots) -> Option<Slot> {
    let read_by_element = |&source: &NodeId| {
        group.steps.iter().flat_map(|&step| graph.reads(step)).all(|(node, by_element)| node != source || by_element)
    };
    let overwritable: Vec<NodeId> = group.loaded.iter().copied().filter(read_by_element).collect();
    let routine_dtype = group.routine.map(|routine| graph.nodes[routine].dtype);
    let mut staging = None;
    // In order of recording, so that a routine whose own result is stored stages there.
    for &node in group.stored.iter().rev() {
        match graph.steps[node].primitive {
            Primitive::Place(_) => {}
            Primitive::Reduce { .. } => drop(slots.assign_fresh(node)),
            _ if staging.is_none() && routine_dtype == Some(graph.nodes[node].dtype) => {
                staging = Some(slots.assign_fresh(node));
            }
            _ if overwritable.iter().any(|&source| slots.assign_in_place(node, source, group)) => {}
            _ => drop(slots.assign_fresh(node)),
        }
    }
    group.routine.map(|routine| staging.unwrap_or_else(|| slots.take(routine)))
}

struct Writer<'a> {
    graph: &'a Graph,
    slots: &'a Slots<'a>,
    kernel: Kernel,
    /// The register of each step written so far.
    registers: Vec<(NodeId, Reg)>,
}

impl<'a> Writer<'a> {
    fn new(graph: &'a Graph, slots: &'a Slots<'a>) -> Self {
        Self { graph, slots, kernel: Kernel::default(), registers: Vec::new() }
    }

    fn group(mut self, group: &Group, staging: Option<Slot>) -> Kernel {
        self.kernel.len = self.graph.nodes[group.root].len;
        for &node in &group.steps {
            let Some(value) = self.step(node, staging) else { continue };
            self.registers.push((node, value));
            if group.stored.contains(&node) {
                self.kernel.stores.push(Store { value, view: self.dense(node) });
            }
        }
        self.kernel
    }

    /// The register of the step's result, unless it writes its result itself.
    fn step(&mut self, node: NodeId, staging: Option<Slot>) -> Option<Reg> {
        let (step, dtype) = (&self.graph.steps[node], self.graph.nodes[node].dtype);
        let operands = &step.operands;
        let instr = match &step.primitive {
            Primitive::Convert if self.dtype(&operands[0]) == dtype => return Some(self.operand(&operands[0])),
            Primitive::Convert => Instr::Cast(self.operand(&operands[0]), dtype),
            Primitive::Unary(op) => Instr::Unary(*op, self.operand(&operands[0])),
            Primitive::Binary(op) => Instr::Binary(*op, self.operand(&operands[0]), self.operand(&operands[1])),
            Primitive::Select => {
                let [condition, then, otherwise] = [0, 1, 2].map(|position| self.operand(&operands[position]));
                Instr::Select { condition, then, otherwise }
            }
            Primitive::Index => Instr::Index,
            Primitive::Uniform { .. } => Instr::Uniform(step.arg.expect("a draw has a key")),
            &Primitive::Gather { stride, bound } => {
                let view = self.view_of(&operands[0], operands[0].layout.merged());
                Instr::Gather { view, index: self.operand(&operands[1]), stride, bound }
            }
            Primitive::Routine(routine) => {
                self.kernel.routine = Some(RoutineCall {
                    routine: (**routine).clone(),
                    operands: operands.iter().map(|operand| self.view_of(operand, operand.layout.clone())).collect(),
                    staging: staging.expect("a group with a routine has a staging slot"),
                });
                Instr::Produced(dtype)
            }
            &Primitive::Reduce { op, outer, extent, inner } => {
                let result = Reduction { op, value: self.operand(&operands[0]), slot: self.slots.of(node) };
                self.kernel.len = outer * extent * inner;
                self.kernel.reduce.get_or_insert(Reduce { outer, extent, inner, results: vec![] }).results.push(result);
                return None;
            }
            Primitive::Place(positions) => {
                let value = self.operand(&operands[0]);
                self.kernel.len = positions.len();
                self.kernel.stores.push(Store { value, view: self.view(node, positions.merged(), step.arg) });
                return None;
            }
            Primitive::Transfer => unreachable!("the queue makes transfers itself"),
        };
        Some(self.push(instr))
    }

    /// Reuses an equal instruction if there is one.
    fn push(&mut self, instr: Instr) -> Reg {
        let body = &mut self.kernel.body;
        body.iter().position(|earlier| *earlier == instr).unwrap_or_else(|| {
            body.push(instr);
            body.len() - 1
        })
    }

    fn operand(&mut self, operand: &Operand) -> Reg {
        match operand.source {
            Source::Constant(arg, dtype) => self.push(Instr::Arg(arg, dtype)),
            Source::Node(node, _) => match self.registers.iter().find(|(computed, _)| *computed == node) {
                Some(&(_, register)) => register,
                None => self.push(Instr::Load(self.view_of(operand, operand.layout.merged()))),
            },
        }
    }

    fn dtype(&self, operand: &Operand) -> crate::DType {
        match operand.source {
            Source::Constant(_, dtype) => dtype,
            Source::Node(node, _) => self.graph.nodes[node].dtype,
        }
    }

    fn view_of(&self, operand: &Operand, layout: Layout) -> View {
        let Source::Node(node, offset) = operand.source else { unreachable!("recording stores such constants") };
        self.view(node, layout, offset)
    }

    fn view(&self, node: NodeId, Layout { shape, strides, .. }: Layout, offset: Option<ArgId>) -> View {
        View { slot: self.slots.of(node), dtype: self.graph.nodes[node].dtype, shape, strides, offset }
    }

    fn dense(&self, node: NodeId) -> View {
        View::dense(self.slots.of(node), self.graph.nodes[node].dtype, self.graph.nodes[node].len)
    }
}
