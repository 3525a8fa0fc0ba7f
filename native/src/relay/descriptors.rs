//! Takes over descriptors 0, 1 and 2, so that a subprocess prints to the notebook and cannot disturb the protocol.
//!
//! Only on Unix. Elsewhere they are left as they are.

use std::io::{self, PipeReader, Read, Write};

use gradbook_python::Stream;

/// The standard input and output as they are now, which [`capture`] leaves alone and subprocesses do not inherit.
pub fn private_standard_streams() -> io::Result<(Box<dyn Read + Send>, Box<dyn Write + Send>)> {
    cfg_select! {
        unix => Ok((Box::new(duplicate(io::stdin())?), Box::new(duplicate(io::stdout())?))),
        _ => Ok((Box::new(io::stdin()), Box::new(io::stdout()))),
    }
}

#[cfg(unix)]
fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<std::fs::File> {
    Ok(stream.as_fd().try_clone_to_owned()?.into())
}

/// Empties the standard input, and gives pipes that read what is written to the other two.
#[cfg(unix)]
pub fn capture() -> io::Result<Vec<(Stream, PipeReader)>> {
    // The process dies before a pipe could pass on a panic's message.
    let log = duplicate(io::stderr())?;
    std::panic::set_hook(Box::new(move |panic| drop(writeln!(&log, "gradbook {panic}"))));

    let ((stdout, stdout_writer), (stderr, stderr_writer)) = (io::pipe()?, io::pipe()?);
    rustix::io::ioctl_fionbio(&stdout, true)?;
    rustix::io::ioctl_fionbio(&stderr, true)?;
    rustix::stdio::dup2_stdin(std::fs::File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(stdout_writer)?;
    rustix::stdio::dup2_stderr(stderr_writer)?;
    Ok(vec![(Stream::Stdout, stdout), (Stream::Stderr, stderr)])
}

#[cfg(not(unix))]
pub fn capture() -> io::Result<Vec<(Stream, PipeReader)>> {
    Ok(Vec::new())
}
