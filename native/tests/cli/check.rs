//! `gradbook check`.

use crate::workspace::Workspace;

#[test]
fn it_names_what_is_missing_and_runs_nothing() {
    let workspace = Workspace::new();
    let script = "\u{feff}import os, beside, no_such_package\r\nimport numpy as np\r\nfrom mxnet import nd, rtc\r\n\
        open('ran', 'w')\r\nnp.linalg.inv(nd.no_such_operator(np.ones(2)).sum())\r\n\
        def f(np): return np.anything\r\ntry: import optional\r\nexcept ImportError: pass\r\n";
    let cells = r#"{"cells": [{"cell_type": "code", "source": ["%matplotlib inline\n", "import numpy"]},
        {"cell_type": "markdown", "source": "import a"}, {"cell_type": "code", "source": "numpy.linalg.absent()"}]}"#;
    workspace.write("src/a.py", script).write("src/beside.py", "open('ran', 'w')").write("src/b.ipynb", cells);
    let finished = workspace.run(&["check", "src"]);
    let expected = "src/a.py:1: the module no_such_package is not available\n\
        src/a.py:3: mxnet.rtc is not supported\n\
        src/a.py:5: mxnet.nd.no_such_operator is not supported\n\
        src/b.ipynb:cell 3:1: numpy.linalg.absent is not supported\n";
    assert_eq!((finished.status, &*finished.stdout), (1, expected), "{}", finished.stderr);
    assert_eq!(workspace.files(""), ["src/a.py", "src/b.ipynb", "src/beside.py"]);
    assert_eq!(workspace.run(&["check", "src/beside.py"]).succeeded(), "");
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    let workspace = Workspace::new();
    workspace.write("broken.py", "def f(:").write("broken.ipynb", "[1");
    for file in ["broken.py", "broken.ipynb", "absent.py"] {
        workspace.run(&["check", file]).failed(2, &format!("cannot check {file}"));
    }
}
