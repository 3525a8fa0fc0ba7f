//! Keeps the plans that were used last.

use super::Plan;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

const MAX_PLANS: usize = 1024;
/// A plan's memory grows with its steps.
const MAX_STEPS: usize = 200_000;

#[derive(Default)]
struct Cache {
    /// With the time of each one's last use.
    plans: FxHashMap<Vec<u64>, (Rc<Plan>, u64)>,
    clock: u64,
    steps: usize,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

pub(crate) fn cached(key: &[u64]) -> Option<Rc<Plan>> {
    CACHE.with_borrow_mut(|cache| {
        cache.clock += 1;
        let (plan, last_use) = cache.plans.get_mut(key)?;
        *last_use = cache.clock;
        Some(Rc::clone(plan))
    })
}

pub(super) fn insert(key: Vec<u64>, plan: Rc<Plan>) {
    CACHE.with_borrow_mut(|cache| {
        if cache.plans.len() >= MAX_PLANS || cache.steps >= MAX_STEPS {
            // Dropping the older half at once keeps an insertion's average cost constant.
            let mut uses: Vec<u64> = cache.plans.values().map(|(_, last_use)| *last_use).collect();
            let middle = uses.len() / 2;
            let cutoff = *uses.select_nth_unstable(middle).1;
            cache.plans.retain(|_, (_, last_use)| *last_use > cutoff);
            cache.steps = cache.plans.values().map(|(plan, _)| plan.result_slots.len()).sum();
        }
        cache.steps += plan.result_slots.len();
        cache.plans.insert(key, (plan, cache.clock));
    });
}
