//! Finds a column's equal values, and picks rows from groups.

use super::super::convert::Raise;
use super::{Column, is_missing};
use rustc_hash::FxHashMap;
use rustpython_vm::{PyResult, VirtualMachine};

#[derive(Default)]
pub struct Groups {
    /// Each row's group, numbered in order of appearance, or -1 for a missing value.
    pub codes: Vec<i64>,
    /// Each group's first row.
    pub firsts: Vec<i64>,
    by_key: FxHashMap<i64, usize>,
}

impl Groups {
    /// The group that has this key. If there is none, the next row begins it.
    fn find(&mut self, key: i64) -> usize {
        *self.by_key.entry(key).or_insert_with(|| {
            self.firsts.push(self.codes.len() as i64);
            self.firsts.len() - 1
        })
    }

    fn push(&mut self, key: Option<i64>) {
        let code = key.map_or(-1, |key| self.find(key) as i64);
        self.codes.push(code);
    }
}

pub fn factorize(column: &Column, vm: &VirtualMachine) -> PyResult<Groups> {
    let mut groups = Groups::default();
    match column {
        Column::Numbers(tensor) if tensor.dtype().is_float() => {
            for value in tensor.to_vec::<f64>().raise(vm)? {
                // Adding 0 makes -0 equal to 0. Round numbers differ only in their high bits, which hash poorly.
                let bits = (value + 0.0).to_bits();
                groups.push((!value.is_nan()).then_some((bits ^ bits >> 32) as i64));
            }
        }
        Column::Numbers(tensor) => tensor.to_vec().raise(vm)?.into_iter().for_each(|value| groups.push(Some(value))),
        Column::Objects(objects) => {
            for object in objects {
                if is_missing(object, vm) {
                    groups.push(None);
                    continue;
                }
                let mut key = object.hash(vm)?;
                loop {
                    let code = groups.find(key);
                    if vm.identical_or_equal(&objects[groups.firsts[code] as usize], object)? {
                        groups.codes.push(code as i64);
                        break;
                    }
                    // Unequal objects have one hash. A long step keeps clear of the hashes of nearby integers.
                    key = key.wrapping_add(0x1e37_79b9_7f4a_7c15);
                }
            }
        }
    }
    Ok(groups)
}

/// The first row with the least value in each group, or -1 where a group has only NaN.
pub fn least(values: &[f64], codes: &[i64], count: usize) -> Vec<i64> {
    let mut rows = vec![-1; count.min(codes.len())];
    for (row, (&value, &code)) in values.iter().zip(codes).enumerate() {
        if let Some(best) = usize::try_from(code).ok().and_then(|code| rows.get_mut(code))
            && !value.is_nan()
            && (*best < 0 || value < values[*best as usize])
        {
            *best = row as i64;
        }
    }
    rows
}
