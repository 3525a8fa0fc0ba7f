//! Collects one column's fields in the narrowest type that holds them all.

use super::{array, truths};
use rustc_hash::FxHashMap;
use rustpython_vm::{PyObjectRef, PyResult, VirtualMachine};
use serde::Deserialize;
use std::borrow::Cow;

#[derive(Deserialize)]
pub struct Spelling {
    decimal: char,
    thousands: Option<char>,
    trues: Vec<String>,
    falses: Vec<String>,
}

impl Spelling {
    /// A number as Rust spells it.
    fn plain<'a>(&self, field: &'a str) -> Cow<'a, str> {
        let field = field.trim_ascii();
        if self.decimal == '.' && self.thousands.is_none() {
            return field.into();
        }
        // The two change places, so that a point is no part of a number where it is not the decimal mark.
        let swapped = |each: char| match each {
            _ if each == self.decimal => '.',
            '.' => self.decimal,
            _ => each,
        };
        field.chars().filter(|&each| Some(each) != self.thousands).map(swapped).collect()
    }

    fn truth(&self, field: &str) -> Option<bool> {
        let is = |word: &str, others: &[String]| field.eq_ignore_ascii_case(word) || others.iter().any(|o| o == field);
        is("true", &self.trues).then_some(true).or_else(|| is("false", &self.falses).then_some(false))
    }
}

#[derive(Deserialize)]
pub struct Wanted {
    pub position: usize,
    pub as_text: bool,
    /// The fields that stand for no value, and the numbers that do however they are spelled.
    missing: Vec<String>,
    missing_numbers: Vec<f64>,
}

impl Wanted {
    fn is_missing(&self, field: &str) -> bool {
        self.missing.iter().any(|word| word == field)
    }
}

#[derive(Default)]
pub struct Words<'a> {
    /// Equal fields share one string, which saves most of the time and memory.
    known: FxHashMap<Box<str>, PyObjectRef>,
    rows: Vec<Option<PyObjectRef>>,
    spelling: Option<&'a Spelling>,
}

impl Words<'_> {
    /// Beyond this many distinct fields, searching them costs more than sharing saves.
    const MOST_SHARED: usize = 1 << 15;

    fn push(&mut self, field: &str, wanted: &Wanted, vm: &VirtualMachine) {
        let word = self.known.get(field).cloned().or_else(|| {
            let word: PyObjectRef = (!wanted.is_missing(field)).then(|| match self.spelling {
                Some(spelling) => vm.new_pyobj(spelling.truth(field)),
                None => vm.new_pyobj(field),
            })?;
            if self.known.len() < Self::MOST_SHARED {
                self.known.insert(field.into(), word.clone());
            }
            Some(word)
        });
        self.rows.push(word);
    }
}

pub enum Fields<'a> {
    Integers(Vec<i64>),
    /// For integers beyond int64.
    Unsigned(Vec<u64>),
    Floats(Vec<f64>),
    /// Text, or truth values if it has a spelling.
    Words(Words<'a>),
    /// Text has followed numbers or truth values, whose own text is gone. The column must be read again, as text.
    Mixed,
}

impl<'a> Fields<'a> {
    pub fn new(as_text: bool) -> Self {
        if as_text { Self::Words(Words::default()) } else { Self::Integers(Vec::new()) }
    }

    pub fn push(&mut self, field: &str, wanted: &Wanted, spelling: &'a Spelling, vm: &VirtualMachine) {
        match self {
            Self::Mixed => {}
            Self::Words(words) => {
                words.push(field, wanted, vm);
                if words.spelling.is_some() && matches!(words.rows.last(), Some(Some(last)) if vm.is_none(last)) {
                    *self = Self::Mixed;
                }
            }
            _ => {
                if self.push_number(&spelling.plain(field), wanted) {
                    return;
                }
                if wanted.is_missing(field) {
                    return self.push_float(f64::NAN);
                }
                *self = self.ready_for_words(spelling.truth(field).map(|_| spelling));
                self.push(field, wanted, spelling, vm);
            }
        }
    }

    fn ready_for_words(&self, spelling: Option<&'a Spelling>) -> Self {
        let count = match self {
            Self::Integers(numbers) if numbers.is_empty() => 0,
            Self::Floats(numbers) if numbers.iter().all(|number| number.is_nan()) => numbers.len(),
            _ => return Self::Mixed,
        };
        Self::Words(Words { rows: vec![None; count], spelling, ..Words::default() })
    }

    fn push_number(&mut self, text: &str, wanted: &Wanted) -> bool {
        let is_kept = |number: f64| !wanted.missing_numbers.contains(&number);
        match self {
            Self::Integers(numbers) => {
                if let Some(number) = text.parse().ok().filter(|&number| is_kept(number as f64)) {
                    numbers.push(number);
                    return true;
                }
                if text.parse::<u64>().is_ok_and(|number| is_kept(number as f64))
                    && let Ok(unsigned) = numbers.iter().map(|&number| u64::try_from(number)).collect()
                {
                    *self = Self::Unsigned(unsigned);
                    return self.push_number(text, wanted);
                }
            }
            Self::Unsigned(numbers) => {
                return text.parse().map(|number| numbers.push(number)).is_ok();
            }
            _ => {}
        }
        let Some(number) = text.parse::<f64>().ok().filter(|number| !number.is_nan()) else { return false };
        // An integer too long for 64 bits is an identifier, whose digits a float would lose.
        let is_whole = || text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
        if matches!(self, Self::Integers(_)) && is_kept(number) && is_whole() {
            return false;
        }
        self.push_float(if is_kept(number) { number } else { f64::NAN });
        true
    }

    fn push_float(&mut self, number: f64) {
        if let Self::Integers(numbers) = self {
            *self = Self::Floats(numbers.iter().map(|&number| number as f64).collect());
        }
        match self {
            Self::Floats(numbers) => numbers.push(number),
            _ => *self = Self::Mixed,
        }
    }

    /// None for [`Self::Mixed`].
    pub fn into_column(self, vm: &VirtualMachine) -> PyResult {
        match self {
            Self::Integers(numbers) if numbers.is_empty() => Ok(vm.ctx.new_list(Vec::new()).into()),
            Self::Integers(numbers) => array(&numbers, vm),
            Self::Unsigned(numbers) => array(&numbers, vm),
            Self::Floats(numbers) => array(&numbers, vm),
            Self::Words(Words { rows, spelling: Some(_), .. }) if rows.iter().all(Option::is_some) => {
                truths(rows.into_iter().flatten().map(|row| row.is_true(vm).unwrap_or_default()), vm)
            }
            Self::Words(Words { rows, .. }) => {
                let nan = vm.new_pyobj(f64::NAN);
                Ok(vm.ctx.new_list(rows.into_iter().map(|row| row.unwrap_or_else(|| nan.clone())).collect()).into())
            }
            Self::Mixed => Ok(vm.ctx.none()),
        }
    }
}
