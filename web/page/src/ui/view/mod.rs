//! Draws the app. Each view remembers what it shows, and touches the DOM only where that has changed.

mod cell;
mod cells;
mod contents;
pub mod dialog;
mod files;
pub mod menu;
mod notices;
mod output;
mod prose;
mod status;
mod variables;

pub use cell::cell_key;

use super::app::{App, Side};
use super::{Result, address, dom};
use crate::markdown;
use web_sys::ScrollLogicalPosition;

/// How long a frame may spend on the text and outputs of cells. A long notebook takes several.
const FRAME_BUDGET_MS: f64 = 50.0;
const HEADINGS: &str = ":is(h1, h2, h3, h4, h5, h6)";

pub struct Views {
    pub cells: cells::CellsView,
    contents: contents::ContentsView,
    files: files::FilesView,
    notices: notices::NoticesView,
    variables: variables::VariablesView,
}

impl Views {
    pub fn new() -> Result<Self> {
        let (contents, files, notices, variables) = Default::default();
        Ok(Self { cells: cells::CellsView::new()?, contents, files, notices, variables })
    }
}

/// Tells whether everything has been drawn.
pub fn draw(app: &mut App) -> Result<bool> {
    if app.document.path.is_empty() {
        return Ok(true);
    }
    status::draw(app)?;
    let notices = notices::of(app);
    app.views.notices.draw(notices, app.toast.clone())?;
    match app.side {
        Side::Files => files::draw(app)?,
        Side::Contents => app.views.contents.draw(&app.listing.site, &app.document)?,
        Side::Closed => {}
    }
    if app.shows_variables {
        app.views.variables.draw(&app.document)?;
    }
    draw_within(app, FRAME_BUDGET_MS)
}

/// Only as far as is needed to move the focus.
pub fn draw_cells(app: &mut App) -> Result {
    draw_within(app, 0.0).map(drop)
}

fn draw_within(app: &mut App, budget_ms: f64) -> Result<bool> {
    app.views.cells.draw(&mut app.document, app.focus.take(), app.shows_line_numbers, dom::now_ms() + budget_ms)
}

/// Takes a cell's index, and which of its headings is meant, with a space between.
pub fn reveal_heading(app: &mut App, place: &str) -> Result {
    let Some((Ok(index), Ok(nth))) = place.split_once(' ').map(|(index, nth)| (index.parse(), nth.parse::<usize>()))
    else {
        return Ok(());
    };
    app.clear_the_way();
    app.arrange(|editing| editing.select(index))?;
    draw_within(app, f64::INFINITY)?;
    let cell = dom::find(&dom::by_id("cells")?, ".cell[aria-current]")?;
    let headings = dom::find_all(&cell, &format!(":scope[data-rendered] > .prose {HEADINGS}"))?;
    dom::scroll_to(headings.get(nth).unwrap_or(&cell), ScrollLogicalPosition::Start);
    Ok(())
}

/// Follows a link's `#part` to the element with that id, or to the heading with that text.
pub fn reveal_anchor(app: &mut App, hash: &str) -> Result {
    let wanted = markdown::anchor(&address::decode(hash));
    if wanted.is_empty() {
        return Ok(());
    }
    draw_within(app, f64::INFINITY)?;
    let candidates = dom::find_all(&dom::by_id("cells")?, &format!(".prose :is({HEADINGS}, [id], [name])"))?;
    let found = candidates.into_iter().find(|element| {
        // The sanitiser puts this before a notebook's names, to keep them apart from the page's.
        let name =
            element.get_attribute("id").or(element.get_attribute("name")).map(|id| id.replace("user-content-", ""));
        name.into_iter().chain(element.text_content()).any(|text| markdown::anchor(&text) == wanted)
    });
    let Some(found) = found else { return Ok(()) };
    let index = found.closest(".cell")?.and_then(|cell| app.document.notebook().position(cell_key(&cell)?));
    app.arrange(|editing| editing.select(index.unwrap_or(0)))?;
    draw_cells(app)?;
    dom::scroll_to(&found, ScrollLogicalPosition::Start);
    Ok(())
}
