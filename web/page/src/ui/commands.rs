//! Every command, once: buttons name them in `data-command`, and the menus, keys and help are made from this table.

use super::app::{App, Side};
use super::view::{self, dialog};
use super::{Result, browser, dom, file_actions, kernel_actions, opening, preferences, saving, spawn};
use crate::kernel::settings::Place;
use crate::notebook::Kind;
use crate::notebook::editing::Editing;

/// The text is the command's argument, such as a path. A command about a file takes none to mean the open notebook.
type Action = fn(&mut App, &str) -> Result;
type Test = fn(&App, &str) -> bool;

pub struct Command {
    pub name: &'static str,
    pub label: &'static str,
    /// As [`crate::keys`] names them.
    pub keys: &'static [&'static str],
    /// Whether the keys work in an editor too.
    pub works_while_typing: bool,
    /// Whether menus show it at all.
    pub applies: Test,
    pub is_enabled: Test,
    /// For one of a set of choices, or a switch.
    pub is_checked: Option<Test>,
    pub action: Action,
}

const fn command(name: &'static str, label: &'static str, action: Action) -> Command {
    let always: Test = |_, _| true;
    Command {
        name,
        label,
        keys: &[],
        works_while_typing: false,
        applies: always,
        is_enabled: always,
        is_checked: None,
        action,
    }
}

impl Command {
    const fn keys(self, keys: &'static [&'static str]) -> Self {
        Self { keys, ..self }
    }

    const fn keys_while_typing(self, keys: &'static [&'static str]) -> Self {
        Self { keys, works_while_typing: true, ..self }
    }

    const fn only(self, applies: Test) -> Self {
        Self { applies, ..self }
    }

    const fn enabled(self, is_enabled: Test) -> Self {
        Self { is_enabled, ..self }
    }

    const fn checked(self, is_checked: Test) -> Self {
        Self { is_checked: Some(is_checked), ..self }
    }
}

fn target(app: &App, path: &str) -> String {
    if path.is_empty() { app.document.path.clone() } else { path.into() }
}

fn count(app: &App) -> usize {
    app.document.notebook().cells.len()
}

fn set_theme(app: &mut App, theme: &str) -> Result {
    app.theme = theme.into();
    preferences::set("theme", &theme);
    Ok(())
}

fn toggle_side(app: &mut App, side: Side) -> Result {
    let side = if app.side == side { Side::Closed } else { side };
    app.show_panels(side, app.shows_variables && dom::has_room_for_panels())
}

const IS_FILE: Test = |app, path| !app.listing.is_folder(&target(app, path));
const IS_NATIVE: Test = |app, _| app.listing.site.native;
const HAS_CLIPBOARD: Test = |app, _| !app.clipboard.is_empty();

#[rustfmt::skip]
const RUNNING: &[Command] = &[
    command("run-and-advance", "Run and go to the next cell", |app, _| app.run_and_advance())
        .keys_while_typing(&["Shift+Enter"]),
    command("run", "Run", |app, _| app.run_selected()).keys_while_typing(&["Mod+Enter"]),
    command("run-and-insert", "Run and add a cell", |app, _| {
        app.run_selected().and(app.add_cell(app.below(), Kind::Code))
    }).keys_while_typing(&["Alt+Enter"]),
    command("run-all", "Run All", |app, _| app.run_all()).keys_while_typing(&["Mod+Shift+Enter"]),
    command("run-above", "Run all above", |app, _| app.run(0..app.document.editing.selection().start)),
    command("run-below", "Run from here on", |app, _| app.run(app.document.editing.selection().start..count(app))),
    command("stop", "Stop", |app, _| app.stop()).keys(&["I I"]).enabled(|app, _| app.document.session.is_busy()),
    command("restart", "Restart", |app, _| app.restart()).keys(&["0 0"]),
    command("restart-and-run", "Restart and Run All", |app, _| app.restart().and(app.run_all())),
    command("reveal-running", "Go to the running cell", |app, _| app.reveal_running()),
    command("device", "Device…", |_, _| spawn(kernel_actions::choose_device())),
    command("in-browser", "This browser", |app, _| app.move_kernel(Place::Browser))
        .only(IS_NATIVE).checked(|app, _| app.document.place == Place::Browser),
    command("native", "Native", |app, _| app.move_kernel(Place::Native))
        .only(IS_NATIVE).checked(|app, _| app.document.place == Place::Native),
];

#[rustfmt::skip]
const MOVING: &[Command] = &[
    command("edit", "Edit the cell", |app, _| app.edit(None)).keys(&["Enter"]),
    command("leave-editor", "Leave the editor", |app, _| {
        app.clear_the_way();
        app.arrange(|editing| editing.select(editing.head()))
    }).keys(&["Escape"]),
    command("previous", "Previous cell", |app, _| {
        app.arrange(|editing| editing.select(editing.head().saturating_sub(1)))
    }).keys(&["Up", "K"]),
    command("next", "Next cell", |app, _| app.arrange(|editing| editing.select(editing.head() + 1)))
        .keys(&["Down", "J"]),
    command("first", "First cell", |app, _| app.arrange(|editing| editing.select(0))).keys(&["Home"]),
    command("last", "Last cell", |app, _| app.arrange(|editing| editing.select(usize::MAX))).keys(&["End"]),
    command("extend-up", "Select upwards", |app, _| {
        app.arrange(|editing| editing.extend_selection(editing.head().saturating_sub(1)))
    }).keys(&["Shift+Up", "Shift+K"]),
    command("extend-down", "Select downwards", |app, _| {
        app.arrange(|editing| editing.extend_selection(editing.head() + 1))
    }).keys(&["Shift+Down", "Shift+J"]),
    command("select-all", "Select all cells", |app, _| {
        app.document.editing.select(usize::MAX);
        app.arrange(|editing| editing.extend_selection(0))
    }).keys(&["Mod+A"]),
    command("edit-previous", "", |app, _| app.edit_neighbour(-1)),
    command("edit-next", "", |app, _| app.edit_neighbour(1)),
    command("reveal-heading", "", view::reveal_heading),
    command("reveal-anchor", "", view::reveal_anchor),
];

#[rustfmt::skip]
const EDITING: &[Command] = &[
    command("insert-above", "Add a cell above", |app, _| {
        app.arrange(|editing| editing.insert(editing.selection().start, Kind::Code))
    }).keys(&["A"]),
    command("insert-below", "Add a cell below", |app, _| {
        app.arrange(|editing| editing.insert(editing.selection().end, Kind::Code))
    }).keys(&["B"]),
    command("add-code", "", |app, at| app.add_cell(if at == "end" { count(app) } else { app.below() }, Kind::Code)),
    command("add-text", "", |app, at| app.add_cell(if at == "end" { count(app) } else { app.below() }, Kind::Markdown)),
    command("cut", "Cut", |app, _| app.copy_cells().and(app.arrange(Editing::delete))).keys(&["X"]),
    command("copy", "Copy", |app, _| app.copy_cells()).keys(&["C"]),
    command("paste", "Paste below", |app, _| app.paste_cells(app.below())).keys(&["V"]).enabled(HAS_CLIPBOARD),
    command("paste-above", "Paste above", |app, _| app.paste_cells(app.document.editing.selection().start))
        .keys(&["Shift+V"]).enabled(HAS_CLIPBOARD),
    command("delete", "Delete", |app, _| app.delete_cells()).keys(&["D D"]),
    command("undo", "Undo cell change", |app, _| app.arrange(Editing::undo))
        .keys(&["Z", "Mod+Z"]).enabled(|app, _| app.document.editing.can_undo()),
    command("redo", "Redo cell change", |app, _| app.arrange(Editing::redo))
        .keys(&["Shift+Z", "Mod+Shift+Z"]).enabled(|app, _| app.document.editing.can_redo()),
    command("move-up", "Move up", |app, _| app.arrange(Editing::move_up)).keys(&["Mod+Shift+Up"]),
    command("move-down", "Move down", |app, _| app.arrange(Editing::move_down)).keys(&["Mod+Shift+Down"]),
    command("split", "Split at the cursor", |app, _| app.split_cell()).keys_while_typing(&["Mod+Shift+-"]),
    command("merge", "Merge", |app, _| app.arrange(Editing::merge)).keys(&["Shift+M"]),
    command("to-code", "Code", |app, _| app.set_kind(Kind::Code))
        .keys(&["Y"]).checked(|app, _| app.document.editing.current().kind() == Kind::Code),
    command("to-markdown", "Markdown", |app, _| app.set_kind(Kind::Markdown))
        .keys(&["M"]).checked(|app, _| app.document.editing.current().kind() == Kind::Markdown),
    command("to-raw", "Raw", |app, _| app.set_kind(Kind::Raw))
        .keys(&["R"]).checked(|app, _| app.document.editing.current().kind() == Kind::Raw),
    // A command that is given by a key gets the key's name as its argument.
    command("heading", "Heading", |app, key| app.make_heading(key.parse().unwrap_or(1)))
        .keys(&["1", "2", "3", "4", "5", "6"]),
    command("toggle-outputs", "Hide or show outputs", |app, _| app.toggle_outputs()).keys(&["O"]),
    command("clear", "Clear outputs", |app, _| app.clear_outputs(app.document.editing.selection())),
    command("clear-all", "Clear all outputs", |app, _| app.clear_outputs(0..count(app))),
];

#[rustfmt::skip]
const FILES: &[Command] = &[
    command("new-notebook", "New notebook", |app, _| app.new_notebook()),
    command("new-folder", "New folder…", |_, _| spawn(file_actions::new_folder())),
    command("upload", "Upload…", |_, _| spawn(file_actions::upload(browser::pick_files()))),
    command("visit", "Open", |_, path| spawn(file_actions::visit(path.into()))),
    command("rename", "Rename…", |app, path| spawn(file_actions::rename(target(app, path))))
        .enabled(|app, path| !app.listing.is_from_site(&target(app, path))),
    command("duplicate", "Duplicate", |app, path| spawn(file_actions::duplicate(target(app, path)))).only(IS_FILE),
    command("download", "Download", |app, path| spawn(file_actions::download(target(app, path)))).only(IS_FILE),
    command("delete-file", "Delete…", |app, path| spawn(file_actions::delete(target(app, path))))
        .enabled(|app, path| app.listing.has_own(&target(app, path))),
    command("shut-down", "Shut down its kernel", |app, path| {
        app.documents_mut().filter(|document| document.path == path).for_each(|document| document.shut_down());
        Ok(())
    }).only(|app, path| app.documents().any(|document| document.path == path && document.session.is_used)),
    command("share", "Share as a link…", |_, _| spawn(file_actions::share())),
    command("export", "Export all as a zip", |_, _| spawn(file_actions::export())),
    command("reset", "Reset to the site's copy…", |_, _| spawn(opening::take_site_copy(false)))
        .only(|app, _| app.listing.site.file(&app.document.path).is_some()),
    command("update-and-keep", "", |_, _| spawn(opening::take_site_copy(true))),
    command("decline-update", "", |app, _| {
        app.document.saving.origin = app.listing.site.file(&app.document.path).map(|file| file.sha256.clone());
        app.document.saving.is_forced = true;
        Ok(())
    }),
    command("keep-both", "", |app, _| app.keep_both()),
    command("load-theirs", "", |app, _| spawn(opening::reload(app.document.path.clone()))),
    command("overwrite", "", |app, _| spawn(saving::overwrite(app.document.id))),
];

#[rustfmt::skip]
const PAGE: &[Command] = &[
    command("save", "Save now", |app, _| {
        app.document.saving.is_forced |= app.document.saving.version.is_none();
        app.save(app.document.id)
    }).keys_while_typing(&["Mod+S"]),
    command("files", "Files", |app, _| toggle_side(app, Side::Files))
        .keys_while_typing(&["Mod+Shift+F"]).checked(|app, _| app.side == Side::Files),
    command("contents", "Contents", |app, _| toggle_side(app, Side::Contents))
        .checked(|app, _| app.side == Side::Contents),
    command("variables", "Variables", |app, _| {
        app.show_panels(if dom::has_room_for_panels() { app.side } else { Side::Closed }, !app.shows_variables)
    }).checked(|app, _| app.shows_variables),
    command("line-numbers", "Line numbers", |app, _| {
        app.shows_line_numbers ^= true;
        preferences::set("line-numbers", &app.shows_line_numbers);
        Ok(())
    }).keys(&["Shift+L", "L"]).checked(|app, _| app.shows_line_numbers),
    command("system-theme", "System theme", |app, _| set_theme(app, "system")).checked(|app, _| app.theme == "system"),
    command("light-theme", "Light", |app, _| set_theme(app, "light")).checked(|app, _| app.theme == "light"),
    command("dark-theme", "Dark", |app, _| set_theme(app, "dark")).checked(|app, _| app.theme == "dark"),
    command("shortcuts", "Keyboard shortcuts", |_, _| spawn(dialog::show_shortcuts())).keys(&["H", "Shift+?"]),
    command("dismiss", "", |app, _| {
        app.toast = None;
        Ok(())
    }),
];

/// With the headings under which the help lists their keys.
pub const GROUPS: [(&str, &[Command]); 5] =
    [("Running", RUNNING), ("Moving about", MOVING), ("Cells", EDITING), ("Files", FILES), ("The page", PAGE)];

/// A menu's commands by name, in sections.
pub fn menu(name: &str) -> &'static [&'static str] {
    match name {
        "file" => &["new-notebook new-folder upload", "save rename duplicate reset", "download share export"],
        "edit" => &["undo redo", "cut copy paste delete", "insert-above insert-below move-up move-down split merge"],
        "run" => {
            &["run run-and-advance run-all run-above run-below", "stop restart restart-and-run", "clear-all device"]
        }
        "view" => &["files contents variables line-numbers", "system-theme light-theme dark-theme", "shortcuts"],
        "cell" => {
            &["to-code to-markdown to-raw", "cut copy paste merge", "run-above run-below", "toggle-outputs clear"]
        }
        "place" => &["in-browser native", "device"],
        "row" => &["rename duplicate download", "shut-down delete-file"],
        _ => &[],
    }
}

fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|(_, commands)| *commands)
}

pub fn named(name: &str) -> Result<&'static Command> {
    all().find(|command| command.name == name).ok_or_else(|| format!("The page has no command named {name}.").into())
}

pub fn with_key(key: &str, is_typing: bool) -> Option<&'static Command> {
    all().find(|command| command.keys.contains(&key) && (command.works_while_typing || !is_typing))
}
