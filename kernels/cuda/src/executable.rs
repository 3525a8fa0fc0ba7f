//! A compiled program. A run copies one table of words to the card, and then queues the launches that read it.
//!
//! The table never moves, so a graph of launches is valid for any buffers and arguments. The libraries' calls hold
//! their buffers' addresses, so they stay outside the graphs, which also keeps them from running during a capture.

use crate::Libraries;
use crate::card::Card;
use crate::nvidia::driver::{Block, Function, Graph};
use crate::schedule::{LibraryCall, Schedule, Step};
use crate::source::{Place, THREADS, Word};
use gradbook_kernels::ir::Program;
use gradbook_kernels::pool::Pooled;
use gradbook_kernels::{Buffer, Executable, Result, ensure, stats};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// Fewer launches than this are not worth a graph.
const LEAST_GRAPH: usize = 4;

struct Launch {
    function: Rc<Function>,
    blocks: u32,
    first_word: usize,
}

enum Part {
    /// The graph comes first, so that it is dropped before its functions. It is `None` if it could not be made.
    Launches(OnceCell<Option<Graph>>, Vec<Launch>),
    Call(LibraryCall),
}

pub struct Compiled {
    parts: Vec<Part>,
    words: Vec<Word>,
    table: Pooled<Block>,
    slot_bytes: Vec<usize>,
    scratch_bytes: usize,
    kernels: u64,
    dispatches: u64,
    has_run: Cell<bool>,
    card: Rc<Card>,
}

impl Compiled {
    pub fn new(card: &Rc<Card>, program: Program, libraries: Libraries) -> Result<Self> {
        let Schedule { steps, scratch_bytes } = Schedule::new(card, &program, libraries)?;
        let texts =
            steps.iter().filter_map(|step| if let Step::Launch(launch) = step { Some(&*launch.text) } else { None });
        let mut functions = card.functions.get(&card.context, &texts.collect::<Vec<_>>())?.into_iter();
        let (mut parts, mut words, dispatches) = (Vec::new(), Vec::new(), steps.len() as u64);
        for step in steps {
            match step {
                Step::Call(call) => parts.push(Part::Call(call)),
                Step::Launch(lowered) => {
                    let function = functions.next().expect("each launch has a function");
                    let launch = Launch { function, blocks: lowered.blocks, first_word: words.len() };
                    words.extend(lowered.words);
                    match parts.last_mut() {
                        Some(Part::Launches(_, launches)) => launches.push(launch),
                        _ => parts.push(Part::Launches(OnceCell::new(), vec![launch])),
                    }
                }
            }
        }
        Ok(Self {
            parts,
            table: card.allocate(size_of::<u64>() * words.len().max(1))?,
            words,
            slot_bytes: program.slot_bytes,
            scratch_bytes,
            kernels: program.kernels.len() as u64,
            dispatches,
            has_run: Cell::new(false),
            card: Rc::clone(card),
        })
    }

    /// # Safety
    /// The stream must have been given this run's table.
    unsafe fn launch(&self, graph: &OnceCell<Option<Graph>>, launches: &[Launch]) -> Result<()> {
        let one_by_one = || {
            launches.iter().try_for_each(|Launch { function, blocks, first_word }| {
                let words = self.table.address + (size_of::<u64>() * first_word) as u64;
                // SAFETY: the caller's promise, and writing the table made the context current.
                unsafe { function.launch(*blocks, THREADS as u32, words) }
            })
        };
        // Many programs run only once, and would not repay a graph.
        let wanted = self.has_run.get() && launches.len() >= LEAST_GRAPH;
        match wanted.then(|| graph.get_or_init(|| self.card.context.capture(one_by_one).ok())) {
            // SAFETY: the caller's promise.
            Some(Some(graph)) => unsafe { graph.launch() },
            _ => one_by_one(),
        }
    }
}

impl Executable for Compiled {
    fn run(&self, buffers: &[&Buffer], args: &[u64]) -> Result<()> {
        let (card, wanted, given) = (&self.card, self.slot_bytes.len(), buffers.len());
        ensure!(given == wanted, Value, "cuda: a program of {wanted} slots was given {given} buffers");
        let slots = buffers.iter().zip(&self.slot_bytes).map(|(buffer, &bytes)| Ok(card.block(buffer, bytes)?.address));
        let slots = slots.collect::<Result<Vec<_>>>()?;
        // It goes back to the pool before the work has run, as any buffer may: its next user is later in the stream.
        let scratch = (self.scratch_bytes > 0).then(|| card.allocate(self.scratch_bytes)).transpose()?;
        let address = |place: Place| match place {
            Place::Slot(slot) => slots[slot],
            Place::Scratch(start) => {
                scratch.as_ref().expect("a kernel reserves its scratch memory").address + start as u64
            }
        };
        let words = self.words.iter().map(|word| match *word {
            Word::Fixed(value) => value,
            Word::Arg(arg) => args[arg],
            Word::Address(place, offset) => {
                address(place) + offset.map_or(0, |(arg, dtype)| args[arg] * dtype.size() as u64)
            }
        });
        card.staging.write(&self.table, bytemuck::cast_slice(&words.collect::<Vec<_>>()))?;
        for part in &self.parts {
            // SAFETY: the table is queued, each slot is a whole block of the size that the program asks for, and the IR
            // keeps views inside their slots.
            unsafe {
                match part {
                    Part::Launches(graph, launches) => self.launch(graph, launches)?,
                    Part::Call(LibraryCall { prepared, operands, result, workspace }) => {
                        let operands: Vec<_> = operands.iter().copied().map(address).collect();
                        prepared.run(&operands, address(*result), workspace.map_or(0, address))?;
                    }
                }
            }
        }
        self.has_run.set(true);
        stats::count(|stats| {
            stats.kernels_run += self.kernels;
            stats.dispatches += self.dispatches;
            stats.submissions += 1;
        });
        Ok(())
    }
}
