//! Keeps rayon's workers polling for tasks between kernels, since waking a thread takes longer than most kernels.
//!
//! The caller works too, and waits only for tasks that have started, so a worker that gets no core costs nothing.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long an idle worker polls: enough to span a program's small kernels, and the recording of the next step.
const LINGER: Duration = Duration::from_millis(4);
/// After this long, a waiting thread offers its core to others between polls. On a busy machine that forfeits its
/// time slice, so this outlasts the usual wait for a last task.
const SPIN: Duration = Duration::from_micros(100);
const POLLS_PER_CLOCK_READING: u32 = 32;

/// A thread's place in the crew, on cache lines of its own. Seat 0 is for the thread that owns a back end.
#[derive(Default)]
#[repr(align(128))]
struct Seat {
    /// The unclaimed tasks of this seat's share: the first in the low word, and the end in the high word.
    share: AtomicU64,
    occupied: AtomicBool,
}

impl Seat {
    /// The owner claims from the front and others from the back, which leaves the owner a contiguous run.
    fn claim(&self, as_owner: bool) -> Option<usize> {
        let split = |share: u64| (share as u32 as usize, (share >> 32) as usize);
        let shrink = |share| {
            let (first, end) = split(share);
            (first < end).then(|| if as_owner { share + 1 } else { share - (1 << 32) })
        };
        let (first, end) = split(self.share.fetch_update(AcqRel, Relaxed, shrink).ok()?);
        Some(if as_owner { first } else { end - 1 })
    }
}

struct Job<'a> {
    work: &'a (dyn Fn(usize) + Sync),
    panic: OnceLock<Mutex<Box<dyn Any + Send>>>,
}

type Errand = Box<dyn FnOnce() + Send>;

struct Crew {
    at_work: AtomicBool,
    /// For the worker in seat 1.
    errand: Mutex<Option<Errand>>,
    seats: Box<[Seat]>,
    /// Points to a [`Job`] that lives for as long as any task is unfinished.
    job: AtomicPtr<()>,
    jobs_posted: AtomicUsize,
    unfinished: AtomicUsize,
}

static CREW: LazyLock<Crew> = LazyLock::new(|| Crew {
    at_work: AtomicBool::new(false),
    errand: Mutex::new(None),
    seats: (0..rayon::current_num_threads()).map(|_| Seat::default()).collect(),
    job: AtomicPtr::default(),
    jobs_posted: AtomicUsize::new(0),
    unfinished: AtomicUsize::new(0),
});

thread_local! {
    static OWN_SEAT: Cell<usize> = const { Cell::new(0) };
}

pub(super) fn offer(errand: Errand) {
    if let Ok(mut offered) = CREW.errand.lock() {
        *offered = Some(errand);
    }
    CREW.announce(2);
}

pub(super) fn help_until(ready: impl Fn() -> bool) {
    let helped = || {
        CREW.work(0);
        false
    };
    poll(|| ready() || helped(), Duration::MAX);
}

pub(super) fn size() -> usize {
    CREW.seats.len()
}

/// Runs every task and returns true, or runs none because the crew is already at work.
pub(super) fn try_run(tasks: usize, work: &(dyn Fn(usize) + Sync)) -> bool {
    let crew = &*CREW;
    let hands = crew.seats.len().min(tasks);
    let caller = &crew.at_work;
    if hands < 2 || u32::try_from(tasks).is_err() || caller.load(Relaxed) || caller.swap(true, Acquire) {
        return false;
    }
    let job = Job { work, panic: OnceLock::new() };
    crew.job.store((&raw const job).cast_mut().cast(), Relaxed);
    crew.unfinished.store(tasks, Relaxed);
    let boundary = |seat: usize| seat as u64 * tasks as u64 / hands as u64;
    for (number, seat) in crew.seats[..hands].iter().enumerate() {
        seat.share.store(boundary(number) | boundary(number + 1) << 32, Release);
    }
    crew.announce(hands);
    crew.work(OWN_SEAT.get());
    poll(|| crew.unfinished.load(Acquire) == 0, Duration::MAX);
    caller.store(false, Release);
    if let Some(Ok(payload)) = job.panic.into_inner().map(Mutex::into_inner) {
        resume_unwind(payload);
    }
    true
}

impl Crew {
    /// Tells the workers in the first seats to look for work, and wakes those that have left.
    fn announce(&'static self, seats: usize) {
        self.jobs_posted.fetch_add(1, Release);
        for (number, seat) in self.seats.iter().enumerate().take(seats).skip(1) {
            if !seat.occupied.load(Relaxed) && !seat.occupied.swap(true, Relaxed) {
                rayon::spawn(move || self.serve(number));
            }
        }
    }

    fn serve(&self, seat: usize) {
        OWN_SEAT.set(seat);
        loop {
            let seen = self.jobs_posted.load(Acquire);
            self.work(seat);
            if let Some(errand) = (seat == 1).then(|| self.errand.lock().ok()?.take()).flatten() {
                // Its owner learns of a panic from the lock that it poisons.
                drop(catch_unwind(AssertUnwindSafe(errand)));
            }
            if !poll(|| self.jobs_posted.load(Relaxed) != seen, LINGER) {
                return self.seats[seat].occupied.store(false, Relaxed);
            }
        }
    }

    /// Runs the tasks of a seat's share, and then whatever the others have left.
    fn work(&self, own: usize) {
        let mut finished = 0;
        for seat in (own..self.seats.len()).chain(0..own) {
            while let Some(task) = self.seats[seat].claim(seat == own) {
                // SAFETY: the job was posted before the share that this task came from, and its caller does not
                // return until the task is counted as finished below.
                let job = unsafe { &*self.job.load(Relaxed).cast::<Job>() };
                if let Err(payload) = catch_unwind(AssertUnwindSafe(|| (job.work)(task))) {
                    job.panic.get_or_init(|| Mutex::new(payload));
                }
                finished += 1;
            }
        }
        if finished > 0 {
            self.unfinished.fetch_sub(finished, Release);
        }
    }
}

/// Whether `ready` came true within `patience`.
fn poll(ready: impl Fn() -> bool, patience: Duration) -> bool {
    let mut start = None;
    loop {
        for _ in 0..POLLS_PER_CLOCK_READING {
            if ready() {
                return true;
            }
            std::hint::spin_loop();
        }
        match start.get_or_insert_with(Instant::now).elapsed() {
            waited if waited > patience => return false,
            waited if waited > SPIN => std::thread::yield_now(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::cpu::threads::for_each;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    #[test]
    fn every_task_runs_once_even_when_nested() {
        for tasks in (0..40).cycle().take(4000) {
            let runs: Vec<_> = (0..tasks * 3).map(|_| AtomicUsize::new(0)).collect();
            for_each(tasks, |outer| for_each(3, |inner| _ = runs[outer * 3 + inner].fetch_add(1, Relaxed)));
            assert!(runs.iter().all(|count| count.load(Relaxed) == 1));
        }
    }

    #[test]
    #[should_panic(expected = "the last task")]
    fn a_panic_reaches_the_caller() {
        for_each(8, |task| assert!(task < 7, "the last task"));
    }
}
