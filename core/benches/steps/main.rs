//! Times training steps through the engine alone, with no interpreter.
//!
//! `cargo bench -p gradbook-core --bench steps -- [webgpu] [profile] [NAME[:SIZE,SIZE..]]..`, as in
//! `lenet:64,8,24`. With `profile`, it prints the least time that each kernel or stage took.

mod models;
mod parameters;

use gradbook_core::runtime::{self, Choice, Settings};
use gradbook_core::{Result, stats, timing};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The allocator of the `gradbook` binary, on which the cost of recording depends.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PATIENCE: Duration = Duration::from_secs(1);

/// Forward, backward, update and a read of the loss.
type Step = Box<dyn FnMut() -> Result<f64>>;
type Workload = (&'static str, &'static [i64], fn(&[i64]) -> Result<Step>);

const WORKLOADS: [Workload; 6] = [
    ("mlp", &[256, 256], models::mlp),
    ("lenet", &[128, 6, 16], models::lenet),
    ("gru", &[32, 64, 32, 28], models::gru),
    ("transformer", &[16, 64, 128, 4, 2, 96], models::transformer),
    ("resnet", &[32, 32, 32, 2], models::resnet),
    ("matmul", &[1024], models::matmul),
];

fn measure(name: &str, mut step: Step) -> Result<()> {
    let mut timed = || {
        let start = Instant::now();
        step().map(|loss| (start.elapsed().as_secs_f64() * 1e3, loss))
    };
    let (first, first_loss) = timed()?;
    timed()?;
    let (before, start, mut steps) = (stats::snapshot(), Instant::now(), Vec::new());
    while start.elapsed() < PATIENCE {
        steps.push(timed()?);
    }
    let (after, count, last_loss) = (stats::snapshot(), steps.len() as u64, steps[steps.len() - 1].1);
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!(
        "{name:12} median {:7.3} ms, least {:7.3}, first {first:6.1}; {} kernels, {} dispatches, {} MiB; \
         loss {first_loss:.4} to {last_loss:.4}",
        steps[steps.len() / 2].0,
        steps[0].0,
        (after.kernels_run - before.kernels_run) / count,
        (after.dispatches - before.dispatches) / count,
        (after.bytes_in_use + after.bytes_pooled) >> 20,
    );
    Ok(())
}

fn profile(mut step: Step) -> Result<()> {
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    step()?;
    timing::set_clock(Some(|| EPOCH.elapsed()));
    step()?;
    let (mut least, start) = (timing::take(), Instant::now());
    while start.elapsed() < PATIENCE {
        step()?;
        least.iter_mut().zip(timing::take()).for_each(|(least, new)| least.duration = least.duration.min(new.duration));
    }
    timing::set_clock(None);
    let print = |duration: Duration, text: &str| println!("{:9.1} µs {text}", duration.as_secs_f64() * 1e6);
    least.iter().for_each(|timed| print(timed.duration, &timed.detail.replace('\n', "\n             ")));
    print(least.iter().map(|timed| timed.duration).sum(), "in all");
    Ok(())
}

fn main() -> Result<()> {
    let mut wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let mut has_option = |option: &str| wanted.extract_if(.., |word| word == option).count() > 0;
    let profiles = has_option("profile");
    if has_option("webgpu") {
        runtime::configure(Settings { choice: Choice::WebGpu, ..Settings::default() })?;
    }
    if wanted.is_empty() {
        wanted = WORKLOADS.iter().map(|workload| workload.0.to_owned()).collect();
    }
    for request in &wanted {
        let mut words = request.split([':', ',']);
        let name = words.next().unwrap_or_default();
        let (_, usual, build) = WORKLOADS.iter().find(|workload| workload.0 == name).expect("a known workload");
        let mut sizes: Vec<i64> = words.map(|size| size.parse().expect("a size")).collect();
        sizes.extend(usual.iter().skip(sizes.len()));
        if profiles { profile(build(&sizes)?)? } else { measure(request, build(&sizes)?)? }
    }
    Ok(())
}
