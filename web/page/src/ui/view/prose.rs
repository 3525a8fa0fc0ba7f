//! Puts a notebook's Markdown and HTML on the page: sanitised, and with its links and pictures led to their files.

use crate::files::path;
use crate::markdown;
use crate::notebook::{Cell, appearance};
use crate::ui::document::Document;
use crate::ui::{Result, address, browser, opening, spawn};
use web_sys::{Element, Url};

/// What a notebook's relative links start from.
pub enum Links {
    Folder(String),
    Url(String),
}

enum Target {
    File(String),
    Url(String),
    Nowhere,
}

impl Links {
    pub fn of(document: &Document) -> Self {
        let base = document.import.as_ref().and_then(|import| import.base.clone());
        base.map_or_else(|| Self::Folder(path::folder(&document.path).into()), Self::Url)
    }

    fn follow(&self, reference: &str) -> Target {
        match self {
            _ if reference.starts_with("//") || Url::new(reference).is_ok() => Target::Url(reference.into()),
            Self::Url(base) => {
                Url::new_with_base(reference, base).map_or(Target::Nowhere, |url| Target::Url(url.href()))
            }
            Self::Folder(folder) => {
                let relative = address::decode(reference.split(['?', '#']).next().unwrap_or_default());
                path::resolve(folder, &relative).map_or(Target::Nowhere, Target::File)
            }
        }
    }
}

pub fn set_markdown(element: &Element, source: &str, links: &Links, cell: &Cell) -> Result {
    set_html(element, &markdown::to_unsanitised_html(source), links, cell)
}

pub fn set_html(element: &Element, html: &str, links: &Links, cell: &Cell) -> Result {
    let clean = browser::sanitise(html);
    let found = clean.query_selector_all("a[href], img[src]")?;
    for node in (0..found.length()).filter_map(|index| found.get(index)) {
        let part: Element = wasm_bindgen::JsCast::unchecked_into(node);
        match part.local_name().as_str() {
            "a" => lead_link(&part, links)?,
            _ => lead_picture(part, links, cell)?,
        }
    }
    element.replace_children_with_node_1(&clean);
    browser::decorate(element);
    Ok(())
}

fn lead_link(link: &Element, links: &Links) -> Result {
    let reference = link.get_attribute("href").unwrap_or_default();
    let hash = reference.find('#').map_or("", |start| &reference[start..]);
    let command = |name: &str, argument: &str| {
        link.set_attribute("data-command", name).and(link.set_attribute("data-argument", argument))
    };
    match links.follow(&reference) {
        _ if reference == hash => command("reveal-anchor", hash),
        Target::Nowhere => link.remove_attribute("href"),
        Target::File(path) => {
            link.set_attribute("href", &(address::opening("path", &path)? + hash))?;
            command("visit", &(path + hash))
        }
        Target::Url(url) => {
            let is_sibling = url != reference && path::is_notebook(url.split('#').next().unwrap_or_default());
            link.set_attribute("href", &if is_sibling { address::opening("notebook", &url)? } else { url })?;
            // Following a link in this tab would end the kernel.
            link.set_attribute("target", "_blank")?;
            link.set_attribute("rel", "noopener noreferrer")
        }
    }
}

fn lead_picture(picture: Element, links: &Links, cell: &Cell) -> Result {
    let reference = picture.get_attribute("src").unwrap_or_default();
    picture.remove_attribute("src")?;
    if let Some(name) = reference.strip_prefix("attachment:") {
        let attached = cell.attachment(&address::decode(name)).or_else(|| cell.attachment(name));
        return attached.and_then(appearance::picture).map_or(Ok(()), |(_, url)| picture.set_attribute("src", &url));
    }
    match links.follow(&reference) {
        Target::Nowhere => Ok(()),
        Target::Url(url) => {
            picture.set_attribute("referrerpolicy", "no-referrer").and(picture.set_attribute("src", &url))
        }
        Target::File(path) => spawn(async move {
            // A picture that is missing shows its description.
            let Ok((blob, ..)) = opening::read(&path).await else { return Ok(()) };
            let url = browser::data_url(&blob, path::picture_type(&path).unwrap_or("image/png")).await?;
            picture.set_attribute("src", &browser::text(url))
        }),
    }
}
