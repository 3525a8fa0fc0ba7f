//! Paths of files: relative, with slashes, and empty for the top folder.

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// The rest of a path that is inside `folder`.
pub fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// Whether `path` is `other`, or inside it.
pub fn is_within(path: &str, other: &str) -> bool {
    path == other || below(path, other).is_some()
}

pub fn is_notebook(path: &str) -> bool {
    path.to_ascii_lowercase().ends_with(".ipynb")
}

/// The media type of a picture that a browser can show.
pub fn picture_type(path: &str) -> Option<&'static str> {
    Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "gif" => "image/gif",
        "jpeg" | "jpg" => "image/jpeg",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "webp" => "image/webp",
        _ => return None,
    })
}

/// Follows `relative` from `folder`, or from the top if it begins with a slash. None if that leaves the top.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let start = if relative.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in start.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The path for a name that the user typed in `folder`. Slashes in it lead to other folders.
pub fn from_typed(folder: &str, typed: &str) -> Result<String, String> {
    let typed = typed.trim();
    if typed.contains(|letter: char| letter.is_control() || letter == '\\') {
        return Err("A name cannot hold a backslash or a control character.".into());
    }
    match resolve(folder, typed) {
        None => Err(format!("{typed} is outside the top folder.")),
        Some(path) if typed.is_empty() || path.is_empty() => Err("A name cannot be empty.".into()),
        Some(path) if path.split('/').any(|part| part.starts_with('.')) => {
            Err("A name that begins with a dot would be hidden.".into())
        }
        Some(path) => Ok(path),
    }
}

/// `wanted`, or if that is taken then `wanted` with a number before its extension.
pub fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let extension = name(wanted).rfind('.').filter(|dot| *dot > 0).map_or("", |dot| &name(wanted)[dot..]);
    let stem = &wanted[..wanted.len() - extension.len()];
    let mut candidates = [wanted.into()].into_iter().chain((2..).map(|number| format!("{stem}-{number}{extension}")));
    candidates.find(|path: &String| !is_taken(path)).expect("the candidates never end")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_cannot_leave_the_top() {
        assert_eq!(resolve("a/b", "../img/./x.png").unwrap(), "a/img/x.png");
        assert_eq!(resolve("a/b", "/x").unwrap(), "x");
        assert_eq!(resolve("a", "../../x"), None);
        for typed in ["", " ", "..", "../..", ".secret", "a\\b"] {
            assert!(from_typed("a", typed).is_err(), "{typed:?}");
        }
    }

    #[test]
    fn a_taken_name_gets_a_number() {
        let taken = ["v1.0/a.ipynb", "v1.0/a-2.ipynb", "v1.0/b"];
        let free = ["v1.0/a.ipynb", "v1.0/b", "c"].map(|wanted| unused(wanted, |path| taken.contains(&path)));
        assert_eq!(free, ["v1.0/a-3.ipynb", "v1.0/b-2", "c"]);
    }
}
