//! Runs the repository's Python: the unittest programs in tests/python on each back end, and the example.

use std::fs;

use crate::workspace::{Workspace, repository};

fn run_suites(device: &str) {
    let mut suites: Vec<_> =
        fs::read_dir(repository().join("tests/python")).unwrap().map(|entry| entry.unwrap().path()).collect();
    suites.retain(|path| {
        path.file_name().unwrap().to_str().is_some_and(|name| name.starts_with("test_") && name.ends_with(".py"))
    });
    assert!(!suites.is_empty());
    let failures: Vec<String> = suites
        .iter()
        .filter_map(|suite| {
            let run = Workspace::new().run(&["run", "--device", device, suite.to_str().unwrap()]);
            // A file that forgot `unittest.main()` would also end with status 0.
            let passed = run.status == 0 && run.stderr.lines().any(|line| line == "OK" || line.starts_with("OK ("));
            (!passed).then(|| format!("{} gave status {}:\n{}{}", suite.display(), run.status, run.stdout, run.stderr))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn suites_pass_on_the_cpu() {
    run_suites("cpu");
}

#[test]
fn suites_pass_on_webgpu() {
    run_suites("webgpu");
}

#[test]
fn the_lenet_example_learns() {
    let printed =
        Workspace::new().run(&["run", repository().join("examples/lenet.ipynb").to_str().unwrap()]).succeeded();
    let accuracy = printed.lines().last().and_then(|line| line.strip_prefix("test accuracy ")?.parse::<f64>().ok());
    assert!(accuracy.is_some_and(|accuracy| accuracy >= 0.80), "{printed}");
}
