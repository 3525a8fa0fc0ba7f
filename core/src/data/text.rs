//! Rows of numbers as text: CSV, LibSVM, and tokens with their vectors. Lines end in a line feed, and blank ones are
//! passed over.

use crate::{Error, Result, ensure};
use std::str::FromStr;

/// Calls `read` on each line that is not blank, and puts the line's number before a complaint.
fn each_line<'a>(text: &'a str, first: usize, mut read: impl FnMut(&'a str) -> Result<()>) -> Result<()> {
    (first..)
        .zip(text.split('\n'))
        .filter(|(_, line)| !line.trim_ascii().is_empty())
        .try_for_each(|(at, line)| read(line).map_err(|error| Error::Value(format!("line {at}: {error}"))))
}

fn number<T: FromStr>(word: &str, kind: &str) -> Result<T> {
    word.trim_ascii().parse().map_err(|_| {
        let start: String = word.chars().take(40).collect();
        Error::Value(format!("{start:?} is not {kind}"))
    })
}

/// The numbers of lines that have `width` of them between commas. `kind` names a `T` in errors.
pub fn csv<T: FromStr>(text: &str, width: usize, kind: &str) -> Result<Vec<T>> {
    let mut numbers = Vec::new();
    each_line(text, 1, |line| {
        ensure!(!line.contains(';'), Value, "numbers must have commas between them, not semicolons");
        // Spreadsheets write rows and columns of empty cells past the data.
        let (line, before) = (line.trim_end_matches([',', ' ', '\r']), numbers.len());
        if line.is_empty() {
            return Ok(());
        }
        for cell in line.split(',') {
            let cell = cell.trim_ascii();
            let unquoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            numbers.push(number(unquoted.unwrap_or(cell), kind)?);
        }
        let count = numbers.len() - before;
        ensure!(count == width, Value, "it has {count} numbers, not {width}");
        Ok(())
    })?;
    Ok(numbers)
}

/// A label for each line, and the row, column and value of each pair.
#[derive(Default)]
pub struct SparseRows {
    pub labels: Vec<f32>,
    pub rows: Vec<i64>,
    pub columns: Vec<i64>,
    pub values: Vec<f32>,
}

/// Lines of a label and then `column:value` pairs, whose columns are below `width`.
pub fn libsvm(text: &str, width: i64) -> Result<SparseRows> {
    let mut found = SparseRows::default();
    each_line(text, 1, |line| {
        let mut words = line.split('#').next().unwrap_or_default().split_ascii_whitespace();
        let Some(label) = words.next() else { return Ok(()) };
        let row = found.labels.len() as i64;
        // A weight may follow the label.
        found.labels.push(number(label.split(':').next().unwrap_or_default(), "a label")?);
        for pair in words.filter(|word| !word.starts_with("qid:")) {
            let (column, value) = pair.split_once(':').unwrap_or((pair, ""));
            let column = number(column, "a column")?;
            ensure!((0..width).contains(&column), Value, "column {column} is outside 0 to {}", width - 1);
            ensure!(!value.is_empty(), Value, "column {column} has no value");
            found.rows.push(row);
            found.columns.push(column);
            found.values.push(number(value, "a number")?);
        }
        Ok(())
    })?;
    Ok(found)
}

/// The tokens that start the lines, and the numbers after them: `width` each, or by default as many as the first has.
pub fn vectors<'a>(
    text: &'a str,
    delimiter: &str,
    first_line: usize,
    mut width: Option<usize>,
) -> Result<(Vec<&'a str>, Vec<f32>)> {
    ensure!(!delimiter.is_empty(), Value, "the delimiter is empty");
    let (mut tokens, mut numbers) = (Vec::new(), Vec::new());
    each_line(text, first_line, |line| {
        let (mut words, before) = (line.trim_ascii_end().split(delimiter), numbers.len());
        tokens.push(words.next().unwrap_or_default());
        for word in words {
            numbers.push(number(word, "a number")?);
        }
        let count = numbers.len() - before;
        ensure!(count > 0, Value, "it has no {delimiter:?} between a token and numbers");
        let wanted = *width.get_or_insert(count);
        ensure!(count == wanted, Value, "it has {count} numbers, not {wanted}");
        Ok(())
    })?;
    Ok((tokens, numbers))
}
