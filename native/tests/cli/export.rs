//! `gradbook export`.

use std::os::unix::fs::symlink;

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::workspace::{Workspace, notebook};

fn titled(title: &str) -> String {
    notebook(&[&format!("# {title}"), "1"]).to_string()
}

#[test]
fn a_tree_becomes_a_site() {
    let workspace = Workspace::new().with_page();
    workspace
        .write("book/intro.ipynb", format!("\u{feff}{}", titled("Start <here>")))
        .write("book/ch 1/_nets.ipynb", titled("Nets"));
    workspace
        .write("book/ch 1/data.csv", "1,2\n")
        .write("book/.env", "secret")
        .write("book/.ipynb_checkpoints/a.ipynb", titled("Old"));
    let printed = workspace.run(&["export", "book", "--site", "site", "--device", "cpu", "--gpus", "2"]).succeeded();
    assert_eq!(printed, "Exported 2 notebooks and 1 other file to site\n");

    let files = ["files/ch 1/_nets.ipynb", "files/ch 1/data.csv", "files/intro.ipynb"];
    let page = ["index.html", "kernel/kernel.wasm", "site.json"];
    assert_eq!(workspace.files("site"), [&[".gradbook-export", ".nojekyll"][..], &files, &page].concat());
    let entry = |path: &str, title: Option<&str>| {
        let text = workspace.read(&format!("site/files/{path}"));
        let mut entry = json!({"path": path, "size": text.len(), "sha256": hex::encode(Sha256::digest(&text))});
        title.inspect(|&title| entry["title"] = title.into());
        entry
    };
    let files = [
        entry("ch 1/_nets.ipynb", Some("Nets")),
        entry("ch 1/data.csv", None),
        entry("intro.ipynb", Some("Start <here>")),
    ];
    assert_eq!(workspace.json("site/site.json"), json!({"title": "book", "device": "cpu", "gpus": 2, "files": files}));
    assert_eq!(workspace.json("site/files/intro.ipynb").to_string(), titled("Start <here>"));
}

#[test]
fn what_cannot_be_exported_is_reported_and_skipped() {
    let workspace = Workspace::new().with_page();
    workspace
        .write("book/good.ipynb", titled("Good"))
        .write("book/torn.ipynb", "{\"cells\": [")
        .write("private", "secret");
    symlink("../private", workspace.path("book/outside")).unwrap();
    symlink(".", workspace.path("book/circle")).unwrap();
    let run =
        workspace.run(&["export", "book", "--site", "site"]).failed(0, "skipped torn.ipynb: it is not valid JSON");
    run.failed(0, "skipped outside: it leads outside the folder").failed(0, "skipped circle");
    assert_eq!(workspace.files("site/files"), ["good.ipynb"]);
}

#[test]
fn one_notebook_takes_only_the_files_that_it_names() {
    let workspace = Workspace::new().with_page();
    let text = "# Nets\n![plot](../img/a%20b.png) [next](next.ipynb#top) [web](https://example.org) [up](..)";
    let code = "import layers\nopen('train.csv'), os.path.join(\"data\", name), '.', '/', ''";
    workspace
        .write("home/ch/nets.ipynb", notebook(&[text, code]).to_string())
        .write("home/ch/next.ipynb", titled("Next"));
    for file in ["img/a b.png", "img/other.png", "ch/train.csv", "ch/data/x.bin", "ch/weights.bin", "ch/taxes.pdf"] {
        workspace.write(&format!("home/{file}"), "");
    }
    workspace.write("home/ch/layers.py", "WEIGHTS = 'weights.bin'");
    let printed = workspace.run(&["export", "home/ch/nets.ipynb", "--site", "site"]).succeeded();
    assert!(printed.contains("Included ch/train.csv"), "{printed}");
    let expected = [
        "ch/data/x.bin",
        "ch/layers.py",
        "ch/nets.ipynb",
        "ch/next.ipynb",
        "ch/train.csv",
        "ch/weights.bin",
        "img/a b.png",
    ];
    assert_eq!(workspace.files("site/files"), expected);
    let site = workspace.json("site/site.json");
    assert_eq!([&site["start"], &site["title"]], ["ch/nets.ipynb", "Nets"]);
}

#[test]
fn exporting_again_replaces_only_the_earlier_export() {
    let workspace = Workspace::new().with_page();
    workspace
        .write("book/a.ipynb", titled("A"))
        .write("book/old/b.ipynb", titled("B"))
        .write("book/docs/.git/HEAD", "mine");
    let export = || workspace.run(&["export", "book", "--site", "book/docs", "--title", "Mine"]).succeeded();
    export();
    std::fs::remove_dir_all(workspace.path("book/old")).unwrap();
    workspace.write("book/docs/CNAME", "mine");
    export();
    assert_eq!(workspace.files("book/docs/files"), ["a.ipynb"]);
    assert!(!workspace.path("book/docs/files/old").exists());
    assert_eq!([workspace.read("book/docs/.git/HEAD"), workspace.read("book/docs/CNAME")], ["mine", "mine"]);
    assert_eq!(workspace.json("book/docs/site.json")["title"], "Mine");
}

#[test]
fn a_slip_writes_nothing() {
    let workspace = Workspace::new().with_page();
    workspace.write("book/a.ipynb", titled("A")).write("blog/index.html", "mine").write("torn/a.ipynb", "{");
    let before = workspace.files("");
    for (arguments, message) in [
        (&["book", "--site", "blog"][..], "not an earlier export"),
        (&["book", "--site", "book"], "holds what is to be exported"),
        (&["absent", "--site", "site"], "cannot export absent"),
        (&["torn", "--site", "site"], "no notebook that can be read"),
        (&["torn/a.ipynb", "--site", "site"], "not valid JSON"),
        (&["blog/index.html", "--site", "site"], "neither a folder nor a notebook"),
        (&["book", "--site", "site", "--device", "cuda"], "no cuda device"),
    ] {
        workspace.run(&[&["export"], arguments].concat()).failed(1, message);
    }
    assert_eq!((workspace.files(""), workspace.read("blog/index.html")), (before, "mine".into()));
}

#[test]
fn the_page_is_embedded_or_its_absence_is_explained() {
    let workspace = Workspace::new();
    workspace.write("a.ipynb", titled("A"));
    let arguments = ["export", "a.ipynb", "--site", "site"];
    workspace.run(&arguments).failed(1, "GRADBOOK_PAGE is");
    let run = crate::workspace::finish(workspace.command(&arguments).env_remove("GRADBOOK_PAGE").spawn().unwrap());
    match option_env!("GRADBOOK_SITE") {
        None => drop(run.failed(1, "`cargo xtask dist`")),
        Some(site) => {
            run.succeeded();
            assert_eq!(workspace.read("site/index.html"), workspace.read(&format!("{site}/index.html")));
            assert_eq!(workspace.files("site/kernel"), workspace.files(&format!("{site}/kernel")));
        }
    }
}
