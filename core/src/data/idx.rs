//! Reads the IDX files of unsigned bytes that MNIST and its kin come in.

use crate::shape::{self, Shape, Tuple};
use crate::{Error, Result, bail, ensure};
use flate2::read::MultiGzDecoder;
use std::io::Read;

/// The most that a compressed file may expand to.
pub const MAX_BYTES: usize = 1 << 30;

pub fn decompress(gzip: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = MultiGzDecoder::new(gzip).take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
    outcome.map_err(|error| Error::Value(format!("not a complete gzip file: {error}")))?;
    ensure!(bytes.len() <= MAX_BYTES, Value, "the file expands to more than {MAX_BYTES} bytes");
    Ok(bytes)
}

/// The shape and the elements.
pub fn parse(file: &[u8]) -> Result<(Shape, &[u8])> {
    let [0, 0, 8, rank, rest @ ..] = file else { bail!(Value, "not an IDX file of unsigned bytes") };
    let Some((sizes, elements)) = rest.split_at_checked(4 * usize::from(*rank)) else {
        bail!(Value, "the IDX file ends inside its header");
    };
    let shape: Shape = sizes.as_chunks().0.iter().map(|&size| u32::from_be_bytes(size) as usize).collect();
    ensure!(
        shape::checked_len(&shape).is_ok_and(|len| len == elements.len()),
        Value,
        "the IDX file declares shape {}, but holds {} bytes",
        Tuple(&shape),
        elements.len()
    );
    Ok((shape, elements))
}
