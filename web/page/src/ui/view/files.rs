//! The file browser.

use crate::files::{Row, path, size_text};
use crate::ui::app::App;
use crate::ui::{Result, dom};
use web_sys::Element;

/// A folder of thousands of pictures must not stall the page.
const MOST_ROWS: usize = 1000;

#[derive(Default)]
pub struct FilesView {
    /// The listing's revision and the folder that `rows` came from.
    listed: Option<(u64, String)>,
    rows: Vec<Row>,
    /// The open notebook, then those whose kernels hold variables.
    marked: Vec<String>,
}

pub fn draw(app: &mut App) -> Result {
    dom::set_text(&dom::by_id("storage")?, &storage_text(app));
    let in_use = app.documents().filter(|document| document.session.is_used);
    let marked: Vec<String> = [&app.document].into_iter().chain(in_use).map(|open| open.path.clone()).collect();
    let (view, folder) = (&mut app.views.files, &app.folder);
    let mut is_stale = view.marked != marked;
    view.marked = marked;
    let earlier = view.listed.replace((app.listing_revision, folder.clone()));
    if earlier != view.listed {
        let mut rows = app.listing.rows(folder);
        // A notebook's size changes at every save, and a list that is rebuilt under the pointer loses a click.
        rows.iter_mut().filter(|row| path::is_notebook(&row.path)).for_each(|row| row.size = row.size.and(Some(0)));
        is_stale |= rows != view.rows || earlier.is_none_or(|(_, old)| old != *folder);
        view.rows = rows;
    }
    if !is_stale {
        return Ok(());
    }
    dom::refill(&dom::by_id("file-list")?, |list| {
        if !folder.is_empty() {
            let up = dom::add_button(&dom::add(list, "li", "", "")?, "row", "", "visit", path::folder(folder))?;
            up.set_attribute("aria-label", &format!("Leave {folder}"))?;
            add_icon(&up, "back")?;
            dom::add(&up, "strong", "name", folder)?;
        }
        view.rows.iter().take(MOST_ROWS).try_for_each(|row| add_row(list, row, &view.marked))?;
        match view.rows.len() {
            0 => dom::add(list, "li", "muted", "Nothing here yet. Drop files on the page to add them.").map(drop),
            count if count > MOST_ROWS => {
                dom::add(list, "li", "muted", &format!("and {} more", count - MOST_ROWS)).map(drop)
            }
            _ => Ok(()),
        }
    })
}

fn add_row(list: &Element, row: &Row, marked: &[String]) -> Result {
    let (item, name) = (dom::add(list, "li", "", "")?, path::name(&row.path));
    let button = dom::add_button(&item, "row", "", "visit", &row.path)?;
    let is_notebook = path::is_notebook(name);
    add_icon(&button, row.size.map_or("folder", |_| if is_notebook { "notebook" } else { "file" }))?;
    dom::add(&button, "span", "name", name)?;
    button.set_attribute("aria-label", name)?;
    button.set_attribute("title", name)?;
    dom::set_attribute(&item, "aria-current", (marked[0] == row.path).then_some("true"))?;
    if marked[1..].contains(&row.path) {
        dom::add(&button, "span", "alive", "")?.set_attribute("title", "Its kernel holds variables")?;
    }
    if let Some(size) = row.size.filter(|_| !is_notebook) {
        dom::add(&button, "span", "size", &size_text(size))?;
    }
    let more = dom::add(&item, "button", "icon", "")?;
    let label = format!("Actions for {name}");
    let attributes =
        [("data-menu", "row"), ("data-argument", &row.path), ("aria-haspopup", "menu"), ("aria-label", &label)];
    attributes.into_iter().try_for_each(|(name, value)| more.set_attribute(name, value))?;
    add_icon(&more, "more")
}

fn add_icon(parent: &Element, name: &str) -> Result {
    let icon = dom::from_template("icon")?;
    dom::find(&icon, "use")?.set_attribute("href", &format!("#icon-{name}"))?;
    parent.append_child(&icon).map(drop)
}

fn storage_text(app: &App) -> String {
    if let Some(folder) = &app.listing.site.folder {
        return format!("These files are in {folder}.");
    }
    let usage = app
        .room
        .usage
        .map(|bytes| format!(" ({} in all)", size_text(bytes).replace(' ', "\u{a0}")))
        .unwrap_or_default();
    let may_be_cleared = app.room.persistent != Some(true) && !app.listing.own.is_empty();
    let warning = if may_be_cleared { " It may clear them if the disk fills up." } else { "" };
    let offline = if app.is_kept_offline == Some(true) { " Works offline." } else { "" };
    format!("Your files stay in this browser{usage}.{warning}{offline}")
}
