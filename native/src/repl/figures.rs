//! Shows the prompt's figures: in the terminal if it draws pictures, and otherwise in files.

use std::collections::HashMap;
use std::io::{self, Write};
use std::path::PathBuf;

use gradbook_python::Output;

use super::pictures::{Picture, Protocol};
use crate::atomic_file::AtomicFile;

#[derive(Default)]
pub struct Figures {
    /// Made for the first figure, and left for the user to look at afterwards.
    folder: Option<PathBuf>,
    count: usize,
    numbers_by_id: HashMap<String, usize>,
    /// The figures that this cell has shown, and how many of them are left after its last `clear_output`.
    in_cell: Vec<usize>,
    uncleared: usize,
    /// A terminal cannot change a picture, so a live plot is drawn again only when its cell ends.
    redraws: Vec<(usize, Picture)>,
}

impl Figures {
    pub fn publish(&mut self, output: &Output) -> io::Result<()> {
        let (data, id) = match output {
            Output::Display { data, display_id } => (data, display_id.as_ref()),
            Output::UpdateDisplay { data, display_id } => (data, Some(display_id)),
            Output::Result { data, .. } => (data, None),
            Output::Clear { .. } => {
                self.uncleared = 0;
                return Ok(());
            }
            _ => return Ok(()),
        };
        let Some(picture) = Picture::find(data)? else { return Ok(()) };
        let updated = id.and_then(|id| self.numbers_by_id.get(id)).copied();
        let number = updated.unwrap_or_else(|| {
            if self.uncleared == self.in_cell.len() {
                self.in_cell.push(self.count + 1);
            }
            self.uncleared += 1;
            self.in_cell[self.uncleared - 1]
        });
        self.numbers_by_id.extend(id.map(|id| (id.clone(), number)));
        let is_new = number > self.count;
        self.count = self.count.max(number);

        match Protocol::of_this_terminal().filter(|protocol| protocol.shows(&picture)) {
            Some(protocol) if is_new => protocol.draw(&picture),
            Some(_) => {
                self.redraws.retain(|(earlier, _)| *earlier != number);
                self.redraws.push((number, picture));
                Ok(())
            }
            None => self.save(number, &picture, is_new),
        }
    }

    pub fn finish_cell(&mut self) -> io::Result<()> {
        (self.in_cell, self.uncleared) = (Vec::new(), 0);
        let Some(protocol) = Protocol::of_this_terminal() else { return Ok(()) };
        self.redraws.drain(..).try_for_each(|(_, picture)| protocol.draw(&picture))
    }

    fn save(&mut self, number: usize, picture: &Picture, announce: bool) -> io::Result<()> {
        let folder = match &self.folder {
            Some(folder) => folder,
            None => self.folder.insert(tempfile::Builder::new().prefix("gradbook-figures-").tempdir()?.keep()),
        };
        let path = folder.join(format!("figure-{number}.{}", picture.extension));
        let saved = AtomicFile::prepare(&path).and_then(|file| file.save(&picture.bytes));
        saved.map_err(|error| io::Error::other(format!("{error:#}")))?;
        if announce { writeln!(io::stdout(), "[figure saved as {}]", path.display()) } else { Ok(()) }
    }
}
