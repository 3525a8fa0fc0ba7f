//! The page's model with no view, for the npm package's custom elements: notebook files, outputs and Markdown.

#[cfg(target_arch = "wasm32")]
mod exports {
    use gradbook_web_page::kernel::protocol::OutputMessage;
    use gradbook_web_page::markdown;
    use gradbook_web_page::notebook::{Cell, Kind, Notebook, appearance};
    use serde_json::{Value, json};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(js_name = toUnsanitisedHtml)]
    pub fn to_unsanitised_html(source: &str) -> String {
        markdown::to_unsanitised_html(source)
    }

    #[wasm_bindgen]
    pub fn anchor(heading: &str) -> String {
        markdown::anchor(heading)
    }

    #[wasm_bindgen(js_name = parseNotebook)]
    pub fn parse_notebook(bytes: &[u8]) -> Result<Vec<CellModel>, JsError> {
        let notebook = Notebook::parse(bytes).map_err(|reason| JsError::new(&reason))?;
        Ok(notebook.cells.into_iter().map(CellModel).collect())
    }

    #[wasm_bindgen]
    pub struct CellModel(Cell);

    #[wasm_bindgen]
    impl CellModel {
        #[wasm_bindgen(constructor)]
        pub fn of_code(source: String) -> Self {
            let mut cell = Notebook::default().new_cell(Kind::Code);
            cell.set_source(source);
            Self(cell)
        }

        pub fn kind(&self) -> String {
            self.0.kind().name().into()
        }

        pub fn source(&self) -> String {
            self.0.source().into()
        }

        /// The `data:` URL of an attached picture.
        pub fn attachment(&self, name: &str) -> Option<String> {
            self.0.attachment(name).and_then(appearance::picture).map(|(_, url)| url)
        }

        #[wasm_bindgen(js_name = resetOutputs)]
        pub fn reset_outputs(&mut self) {
            self.0.outputs.reset();
        }

        /// Takes the JSON of a kernel's `output` message.
        pub fn apply(&mut self, message: &str) -> Result<(), JsError> {
            self.0.outputs.apply(serde_json::from_str::<OutputMessage>(message)?);
            Ok(())
        }

        /// JSON of each output's `[revision, appearance]`. The appearance is null where `drawn` has that revision.
        pub fn shown(&self, drawn: &[f64]) -> String {
            let shown = self.0.outputs.shown().enumerate().map(|(index, (revision, appearance))| {
                let is_drawn = drawn.get(index).is_some_and(|drawn| *drawn as u64 == revision);
                json!([revision, (!is_drawn).then(appearance)])
            });
            shown.collect::<Value>().to_string()
        }
    }
}

fn main() {}
