//! Notebooks in and out of the page.

use super::{Result, dom};
use crate::notebook::Notebook;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, HtmlElement, Response, Url};

/// How long a browser may take to start reading a download.
const DOWNLOAD_GRACE_MS: i32 = 60_000;

pub async fn fetch_notebook(url: &str) -> Result<Notebook> {
    let response: Response = JsFuture::from(dom::window().fetch_with_str(url)).await?.dyn_into()?;
    if !response.ok() {
        return Err(format!("the server answered {}", response.status()).into());
    }
    let text = JsFuture::from(response.text()?).await?.as_string().ok_or("the response is not text")?;
    Notebook::parse(&text).map_err(|error| error.to_string().into())
}

pub fn download_notebook(file_name: &str, notebook: &Notebook) -> Result {
    let options = BlobPropertyBag::new();
    options.set_type("application/x-ipynb+json");
    let parts = js_sys::Array::of1(&format!("{:#}\n", notebook.to_json()).into());
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence_and_options(&parts, &options)?)?;
    let link: HtmlElement = dom::create("a")?.unchecked_into();
    link.set_attribute("href", &url)?;
    link.set_attribute("download", file_name)?;
    link.click();
    let release = Closure::once_into_js(move || Url::revoke_object_url(&url));
    dom::window().set_timeout_with_callback_and_timeout_and_arguments_0(release.unchecked_ref(), DOWNLOAD_GRACE_MS)?;
    Ok(())
}
