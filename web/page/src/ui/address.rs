//! The page's address: what it asks for, and the addresses of notebooks.

use super::{Result, dom};
use crate::kernel::settings::Settings;
use wasm_bindgen::JsValue;
use web_sys::Url;

const SHARE: &str = "#share=";

pub fn current() -> Result<Url> {
    Url::new(&dom::window().location().href()?)
}

pub fn parameter(name: &str) -> Result<Option<String>> {
    Ok(current()?.search_params().get(name))
}

/// The packed notebook in a link that was shared.
pub fn shared() -> Result<Option<String>> {
    Ok(current()?.hash().strip_prefix(SHARE).map(String::from))
}

pub fn settings() -> Result<Settings> {
    Ok(Settings::from_address(parameter("device")?, parameter("gpus")?)?)
}

/// The address that opens a notebook by `path` or by `notebook`, with the present choice of device.
pub fn opening(name: &str, value: &str) -> Result<String> {
    let url = current()?;
    ["path", "notebook", "token"].iter().for_each(|stale| url.search_params().delete(stale));
    url.search_params().set(name, value);
    url.set_hash("");
    url.set_search(&url.search().replace("%2F", "/"));
    Ok(url.href())
}

pub fn sharing(packed: &str) -> Result<String> {
    let url = current()?;
    url.set_search("");
    url.set_hash(&format!("{SHARE}{packed}"));
    Ok(url.href())
}

/// Once the user has chosen a device, the address must not overrule it.
pub fn drop_settings() -> Result {
    let url = current()?;
    ["device", "gpus"].iter().for_each(|name| url.search_params().delete(name));
    replace(&url.href())
}

pub fn replace(href: &str) -> Result {
    dom::window().history()?.replace_state_with_url(&JsValue::NULL, "", Some(href))
}

pub fn push(href: &str) -> Result {
    dom::window().history()?.push_state_with_url(&JsValue::NULL, "", Some(href))
}

/// Leaves text with a stray `%` as it is.
pub fn decode(text: &str) -> String {
    js_sys::decode_uri_component(text).map_or_else(|_| text.into(), String::from)
}
