//! The README's example. tests/browser/programs.test.mjs runs the Python suites with this binary.

use crate::workspace::{Workspace, repository};

#[test]
fn the_lenet_example_learns() {
    let printed =
        Workspace::new().run(&["run", repository().join("examples/lenet.ipynb").to_str().unwrap()]).succeeded();
    let accuracy = printed.lines().last().and_then(|line| line.strip_prefix("test accuracy ")?.parse::<f64>().ok());
    assert!(accuracy.is_some_and(|accuracy| accuracy >= 0.80), "{printed}");
}
