//! The prompt on a terminal: reedline, with the kernel deciding what is complete and what completes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};
use reedline::{
    ColumnarMenu, Completer, CompletionResult, EditCommand, Emacs, FileBackedHistory, KeyCode, KeyModifiers,
    MenuBuilder, Prompt, PromptEditMode, PromptHistorySearch, Reedline, ReedlineEvent, ReedlineMenu, Signal, Span,
    Suggestion, ValidationResult, Validator, default_emacs_keybindings,
};
use serde_json::json;

use super::highlighter::PythonHighlighter;
use super::{Outcome, Session};

const HISTORY_ENTRIES: usize = 5000;
const MENU: &str = "completions";

thread_local! {
    /// reedline wants its helpers to be `Send`, which the kernel is not, but calls them on this thread.
    static SESSION: OnceCell<Rc<Session>> = const { OnceCell::new() };
}

fn with_session<T>(action: impl FnOnce(&Session) -> T) -> T {
    SESSION.with(|session| action(session.get().expect("it is set before the editor is made")))
}

/// Gives an exit status if the user asked for one.
pub fn run(session: &Rc<Session>) -> Result<Option<i32>> {
    SESSION.with(|slot| drop(slot.set(session.clone())));
    writeln!(io::stdout(), "{}", super::banner())?;
    let mut editor = editor();
    loop {
        match editor.read_line(&PythonPrompt).context("cannot read the terminal")? {
            Signal::Success(code) if !code.trim().is_empty() => {
                // Before the code runs, since it may never return.
                if let Err(error) = editor.sync_history() {
                    crate::warn(format_args!("cannot save the history: {error}"));
                    editor = editor.with_history(Box::new(FileBackedHistory::default()));
                }
                session.kernel.borrow().discard_signals();
                if let Outcome::Exited(status) = session.execute(&code)? {
                    return Ok(Some(status));
                }
            }
            Signal::CtrlD => return Ok(None),
            _ => {}
        }
    }
}

fn editor() -> Reedline {
    let mut keys = default_emacs_keybindings();
    let open_or_next = vec![ReedlineEvent::Menu(MENU.into()), ReedlineEvent::MenuNext];
    keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, ReedlineEvent::UntilFound(open_or_next));
    keys.add_binding(KeyModifiers::SHIFT, KeyCode::BackTab, ReedlineEvent::MenuPrevious);
    keys.add_binding(KeyModifiers::ALT, KeyCode::Enter, ReedlineEvent::Edit(vec![EditCommand::InsertNewline]));
    let menu = ColumnarMenu::default().with_name(MENU).with_marker(">>> ");
    Reedline::create()
        .with_edit_mode(Box::new(Emacs::new(keys)))
        .with_menu(ReedlineMenu::EngineCompleter(Box::new(menu)))
        .with_completer(Box::new(FromKernel))
        .with_validator(Box::new(FromKernel))
        .with_highlighter(Box::new(PythonHighlighter))
        .with_history(Box::new(history()))
        .with_ansi_colors(env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()))
        .with_quick_completions(true)
        .with_partial_completions(true)
        .use_bracketed_paste(true)
}

fn history() -> FileBackedHistory {
    let state = env::var_os("XDG_STATE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let open = || -> Result<FileBackedHistory> {
        let state =
            state.or(env::home_dir().map(|home| home.join(".local/state"))).context("there is no home folder")?;
        let folder = std::path::absolute(state.join("gradbook"))?;
        let mut builder = std::fs::DirBuilder::new();
        // What is typed may include secrets.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder)?;
        Ok(FileBackedHistory::with_file(HISTORY_ENTRIES, folder.join("history"))?)
    };
    open().unwrap_or_else(|error| {
        crate::warn(format_args!("the history will not be saved: {error}"));
        FileBackedHistory::default()
    })
}

struct FromKernel;

impl Validator for FromKernel {
    fn validate(&self, code: &str) -> ValidationResult {
        if with_session(|session| session.is_incomplete(code)) {
            ValidationResult::Incomplete
        } else {
            ValidationResult::Complete
        }
    }
}

impl Completer for FromKernel {
    fn complete(&mut self, code: &str, position: usize) -> CompletionResult {
        let before = &code[..position];
        let suggest = |text: &str, start| Suggestion {
            value: text.into(),
            span: Span::new(start, position),
            ..Suggestion::default()
        };
        if before.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) {
            return CompletionResult::fresh(vec![suggest("    ", position)]);
        }
        let request = json!({"type": "complete", "code": code, "cursor": before.chars().count()});
        let answer = with_session(|session| session.answer(&request));
        let start = answer["start"].as_u64().and_then(|start| before.char_indices().nth(start as usize));
        let start = start.map_or(position, |(offset, _)| offset);
        let texts = answer["matches"].as_array().into_iter().flatten().filter_map(|one| one["text"].as_str());
        CompletionResult::fresh(texts.map(|text| suggest(text, start)).collect::<Vec<_>>())
    }
}

struct PythonPrompt;

impl Prompt for PythonPrompt {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_right(&self) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_indicator(&self, _mode: PromptEditMode) -> Cow<'_, str> {
        ">>> ".into()
    }

    fn render_prompt_multiline_indicator(&self) -> Cow<'_, str> {
        "... ".into()
    }

    fn render_prompt_history_search_indicator(&self, search: PromptHistorySearch) -> Cow<'_, str> {
        format!("(search: {}) ", search.term).into()
    }
}
