//! With `GRADBOOK_PROFILE=N`, a program that has run `N` times prints the least time that each of its parts took.

use crate::ir::{Instr, Kernel, View};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

static RUNS: LazyLock<Option<usize>> = LazyLock::new(|| std::env::var("GRADBOOK_PROFILE").ok()?.parse().ok());

pub(super) struct Profile {
    parts: Vec<(String, Duration)>,
    runs_left: usize,
}

impl Profile {
    /// `None` unless a profile was asked for.
    pub fn new<'a>(parts: impl Iterator<Item = &'a [Kernel]>) -> Option<Self> {
        let runs_left = (*RUNS)?;
        let title = |kernels: &[Kernel]| kernels.iter().map(describe).collect::<Vec<_>>().join("\n             ");
        Some(Self { parts: parts.map(|kernels| (title(kernels), Duration::MAX)).collect(), runs_left })
    }

    pub fn time<T>(&mut self, part: usize, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.parts[part].1 = start.elapsed().min(self.parts[part].1);
        if part + 1 == self.parts.len() {
            self.runs_left = self.runs_left.wrapping_sub(1);
            if self.runs_left == 0 {
                let total = ("in all".to_owned(), self.parts.iter().map(|(_, least)| least).sum());
                for (title, least) in self.parts.iter().chain([&total]) {
                    eprintln!("{:9.1} µs {title}", least.as_secs_f64() * 1e6);
                }
            }
        }
        result
    }
}

fn describe(kernel: &Kernel) -> String {
    let shape = |view: &View| format!("{:?}:{:?}", view.shape, view.strides);
    let mut words = vec![kernel.len.to_string()];
    if let Some(call) = &kernel.routine {
        words.extend(format!("{:?}", call.routine).split('(').take(1).map(str::to_owned));
        words.extend(call.operands.iter().map(shape));
    }
    words.extend(kernel.body.iter().filter_map(|instr| match instr {
        Instr::Load(view) if view.is_contiguous() => Some("Load".to_owned()),
        Instr::Load(view) => Some(format!("Load{}", shape(view))),
        Instr::Unary(op, _) => Some(format!("{op:?}")),
        Instr::Binary(op, ..) => Some(format!("{op:?}")),
        Instr::Arg(..) | Instr::Produced(_) => None,
        other => format!("{other:?}").split(['(', ' ']).next().map(str::to_owned),
    }));
    words.extend(kernel.stores.iter().map(|_| "Store".to_owned()));
    if let Some(reduce) = &kernel.reduce {
        let shape = [reduce.outer, reduce.extent, reduce.inner];
        words.extend(reduce.results.iter().map(|result| format!("{:?}{shape:?}", result.op)));
    }
    words.join(" ")
}
