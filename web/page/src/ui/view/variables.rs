//! The panel of variables and device memory.

use crate::files::size_text;
use crate::kernel::variables::{Heat, Variable, Variables, short_number};
use crate::ui::document::Document;
use crate::ui::{Result, dom};
use std::rc::Rc;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, ImageData};

#[derive(Default)]
pub struct VariablesView {
    shown: Rc<Variables>,
}

impl VariablesView {
    pub fn draw(&mut self, document: &Document) -> Result {
        let list = dom::by_id("variable-list")?;
        dom::set_attribute(&list, "aria-busy", document.session.is_busy().then_some("true"))?;
        if Rc::ptr_eq(&self.shown, &document.variables) {
            return Ok(());
        }
        self.shown = document.variables.clone();
        dom::set_text(&dom::by_id("memory-in-use")?, &size_text(self.shown.memory.bytes_in_use));
        dom::set_text(&dom::by_id("memory-pooled")?, &size_text(self.shown.memory.bytes_pooled));
        list.set_text_content(None);
        if self.shown.variables.is_empty() {
            dom::add(&list, "li", "muted", "Variables appear here once a cell has run.")?;
        }
        let (arrays, others): (Vec<_>, Vec<_>) = self.shown.variables.iter().partition(|one| one.shape.is_some());
        arrays.into_iter().chain(others).try_for_each(|variable| add_variable(&list, variable))
    }
}

fn add_variable(list: &Element, variable: &Variable) -> Result {
    let item = dom::add(list, "li", "variable", "")?;
    dom::add(&item, "code", "name", &variable.name)?;
    dom::add(&item, "span", "type", &variable.type_name)?;
    dom::add(&item, "span", "details", &variable.details())?.set_attribute("title", &variable.summary)?;
    match (&variable.heat, &variable.shape) {
        (Some(heat), _) => add_heat_map(&item, heat, variable.is_sampled()),
        (None, Some(_)) => dom::add(&item, "span", "details", &variable.summary).map(drop),
        (None, None) => Ok(()),
    }
}

fn add_heat_map(item: &Element, heat: &Heat, is_sampled: bool) -> Result {
    let range = heat.min.zip(heat.max).map(|(min, max)| match min == max {
        true => short_number(min),
        false => format!("{} to {}", short_number(min), short_number(max)),
    });
    let range = range.unwrap_or_else(|| "no finite values".into()) + if is_sampled { "\nin a sample" } else { "" };
    let pixels = heat.pixels();
    let Ok(image) = ImageData::new_with_u8_clamped_array_and_sh(Clamped(&pixels), heat.columns, heat.rows) else {
        // An empty array has nothing to show.
        return Ok(());
    };
    let canvas: HtmlCanvasElement = dom::add(item, "canvas", "", "")?.unchecked_into();
    canvas.set_width(heat.columns);
    canvas.set_height(heat.rows);
    canvas.set_attribute("style", &format!("--rows: {}; --columns: {}", heat.rows, heat.columns))?;
    canvas.set_attribute("role", "img")?;
    canvas.set_attribute("aria-label", &format!("Heat map of values, {range}"))?;
    dom::add(item, "span", "range", &range)?;
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or("the page cannot draw")?.unchecked_into();
    context.put_image_data(&image, 0.0, 0.0)
}
