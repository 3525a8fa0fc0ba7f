//! `gradbook run FILE.ipynb`, and `--output`.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use serde_json::json;

use crate::workspace::{Workspace, cells, notebook};

#[test]
fn a_notebook_runs_in_its_folder_and_changes_no_file() {
    let workspace = Workspace::new();
    let source =
        notebook(&["# Title", "import sys, beside\nx = open('data').read()", "x, sys.argv[1:]", "x;"]).to_string();
    workspace.write("book/main.ipynb", &source).write("book/data", "here").write("book/beside.py", "");
    assert_eq!(workspace.run(&["run", "book/main.ipynb", "-n", "3"]).succeeded(), "('here', ['-n', '3'])\n");
    assert_eq!(workspace.files(""), ["book/beside.py", "book/data", "book/main.ipynb"]);
    assert_eq!(workspace.read("book/main.ipynb"), source);
}

#[test]
fn the_output_has_this_runs_results_and_everything_unknown() {
    let live = "from IPython.display import *\nprint('gone')\nclear_output()\nshown = display(1, display_id=True)";
    let mut source = notebook(&["# Title", "print('a'); print('b')\n6 * 7", live, "shown.update(2)"]);
    source["metadata"] = json!({"zebra": {"ratio": 0.1, "é": [null]}, "apple": 1});
    source["cells"][0]["attachments"] = json!({"a.png": {"image/png": "AAAA"}});
    source["cells"][1]["metadata"] = json!({"tags": ["mine"]});
    let workspace = Workspace::new();
    workspace
        .write("book/in.ipynb", source.to_string())
        .run(&["run", "book/in.ipynb", "--output", "out.ipynb"])
        .succeeded();

    let mut expected = source;
    (1..4).for_each(|index| expected["cells"][index]["execution_count"] = index.into());
    expected["cells"][1]["outputs"] = json!([
        {"output_type": "stream", "name": "stdout", "text": ["a\n", "b\n"]},
        {"output_type": "execute_result", "execution_count": 1, "data": {"text/plain": "42"}, "metadata": {}},
    ]);
    expected["cells"][2]["outputs"] =
        json!([{"output_type": "display_data", "data": {"text/plain": "2"}, "metadata": {}}]);
    assert_eq!(workspace.json("out.ipynb"), expected);
    assert_eq!(workspace.files(""), ["book/in.ipynb", "out.ipynb"]);
}

#[test]
fn a_failing_cell_stops_the_run_and_is_saved() {
    let mut source = notebook(&["def f():\n    return 1 / 0", "print('before')\nf()", "print('after')"]);
    source["cells"][2]["outputs"] = json!([{"output_type": "stream", "name": "stdout", "text": "stale"}]);
    let workspace = Workspace::new();
    let run = workspace.write("a.ipynb", source.to_string()).run(&["run", "--output", "a.ipynb", "a.ipynb"]);
    let run = run.failed(1, "File \"<cell 1>\", line 2, in f\n    return 1 / 0\n");
    assert_eq!((&*run.stdout, run.stderr.matches("  File ").count()), ("before\n", 2));
    let saved = workspace.json("a.ipynb");
    assert_eq!(saved["cells"][1]["outputs"][1]["ename"], "ZeroDivisionError");
    assert_eq!(saved["cells"][2]["outputs"], json!([]));
}

#[test]
fn an_interrupted_run_is_saved() {
    let workspace = Workspace::new();
    workspace.write("in.ipynb", notebook(&["print('go')\nwhile True: pass", "1"]).to_string());
    workspace.run_interrupted(&["run", "--output", "out.ipynb", "in.ipynb"]).failed(130, "KeyboardInterrupt");
    assert_eq!(
        workspace.json("out.ipynb")["cells"][0]["outputs"].as_array().unwrap().last().unwrap()["ename"],
        "KeyboardInterrupt"
    );
}

#[test]
fn the_output_is_replaced_in_one_step_and_keeps_its_links_and_mode() {
    let workspace = Workspace::new();
    workspace.write("in.ipynb", notebook(&["print(open('real.ipynb').read())"]).to_string()).write("real.ipynb", "old");
    fs::set_permissions(workspace.path("real.ipynb"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.ipynb", workspace.path("link.ipynb")).unwrap();
    let reader = fs::File::open(workspace.path("real.ipynb")).unwrap();

    assert_eq!(workspace.run(&["run", "--output", "link.ipynb", "in.ipynb"]).succeeded(), "old\n");
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    assert_eq!(workspace.json("real.ipynb")["cells"][0]["execution_count"], 1);
    assert!(workspace.path("link.ipynb").is_symlink());
    assert_eq!(workspace.path("real.ipynb").metadata().unwrap().mode() & 0o777, 0o640);
}

#[test]
fn an_output_that_cannot_be_written_is_found_before_the_run() {
    let workspace = Workspace::new();
    workspace.write("in.ipynb", notebook(&["print('ran')"]).to_string()).write("folder/locked.ipynb", "kept");
    fs::set_permissions(workspace.path("folder/locked.ipynb"), fs::Permissions::from_mode(0o444)).unwrap();
    for output in ["absent/out.ipynb", "folder", "new/", "folder/locked.ipynb"] {
        assert_eq!(workspace.run(&["run", "--output", output, "in.ipynb"]).failed(1, "cannot write").stdout, "");
    }
}

#[test]
fn a_file_that_is_no_notebook_is_refused_and_nothing_is_saved() {
    for (source, reason) in [
        ("", "not valid JSON"),
        ("{\"cells\": [\n<<<<<<< HEAD", "line 2"),
        ("[]", "not a notebook"),
        (r#"{"nbformat": 3, "worksheets": []}"#, "nbformat is 3"),
        (r#"{"nbformat": 4, "metadata": {"kernelspec": {"language": "R"}}, "cells": []}"#, "language is R"),
        (r#"{"nbformat": 4, "cells": [{"cell_type": "code", "source": 1}]}"#, "cell 1"),
    ] {
        let workspace = Workspace::new();
        workspace.write("in.ipynb", source).write("out.ipynb", "kept");
        workspace.run(&["run", "--output", "out.ipynb", "in.ipynb"]).failed(2, reason);
        assert_eq!(workspace.read("out.ipynb"), "kept");
    }
}

#[test]
fn notebooks_read_alike_however_they_were_saved() {
    let mut source = notebook(&[""]);
    source["cells"][0]["source"] = json!(["text = '''é\r\n", "'''\r\n", "text"]);
    let workspace = Workspace::new();
    workspace.write("My Notes.IPYNB", format!("\u{feff}{source:#}\n\n").replace('\n', "\r\n"));
    assert_eq!(workspace.run(&["run", "My Notes.IPYNB"]).succeeded(), "'é\\n'\n");
}

#[test]
fn repeated_and_missing_ids_are_mended() {
    let mut source = notebook(&["1", "2", "3"]);
    source["nbformat_minor"] = 4.into();
    source["cells"][1]["id"] = "c0".into();
    source["cells"][2].as_object_mut().unwrap().remove("id");
    let workspace = Workspace::new();
    workspace.write("a.ipynb", source.to_string()).run(&["run", "--output=a.ipynb", "a.ipynb"]).succeeded();
    let saved = workspace.json("a.ipynb");
    assert_eq!(saved["nbformat_minor"], 5);
    assert_eq!([0, 1, 2].map(|index| &saved["cells"][index]["id"]), ["c0", "cell-1", "cell-2"]);
}

#[test]
fn exiting_ends_a_notebook_with_its_status() {
    assert_eq!(cells(&["import sys; sys.exit()", "print('after')"]).succeeded(), "");
    cells(&["import sys; sys.exit(4)"]).failed(4, "SystemExit: 4");
}

#[test]
fn the_end_of_a_cell_computes_what_it_recorded() {
    let record = "import _gradbook\nfrom mxnet import np\nkernels = lambda: _gradbook.stats()['kernels_run']\n\
                  x = np.exp(np.ones((300, 300)))\nrecorded = kernels()";
    let printed =
        cells(&[record, "flushed = kernels()\nx.tolist()\nflushed > recorded, kernels() == flushed"]).succeeded();
    assert_eq!(printed, "(True, True)\n");
}
