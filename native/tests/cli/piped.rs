//! `gradbook` with statements on its standard input.

use std::io::{BufRead, BufReader, Write};

use crate::workspace::{Finished, Workspace, finish};

fn piped(input: impl AsRef<[u8]>) -> Finished {
    Workspace::new().run_with_input(&[], input)
}

#[test]
fn statements_run_as_in_a_script_and_show_their_values() {
    let source = "1 + 1\n# a comment\n@(lambda f: f)\ndef f(x):\n    y = x\n\n# inside\n    return y * 2\nf(4)\n\
                  if f(0): 'no'\nelse: print('else')\ntext = '''a\n\nelse\n'''\n[\n1,\n]\ntext\nfor i in range(2):\n    print(i)";
    let expected = "2\n8\nelse\n[1]\n'a\\n\\nelse\\n'\n0\n1\n";
    assert_eq!(piped(source).succeeded(), expected);
    assert_eq!(piped(format!("\u{feff}{}", source.replace('\n', "\r\n"))).succeeded(), expected);
    assert_eq!(piped("").succeeded(), "");
}

#[test]
fn each_statement_answers_before_the_next_arrives() {
    let workspace = Workspace::new();
    let mut child = workspace.command(&["--device", "cpu"]).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"6 * 7\n").unwrap();
    assert_eq!(BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap(), "42");
    finish(child).succeeded();
}

#[test]
fn input_takes_the_next_line() {
    assert_eq!(piped("name = input('who? ')\nAda\nname\n").succeeded(), "who? 'Ada'\n");
}

#[test]
fn a_failure_or_an_exit_ends_it() {
    assert_eq!(piped("1\n1 / 0\n2\n").failed(1, "ZeroDivisionError").stdout, "1\n");
    assert_eq!(piped("exit(3)\n2\n").failed(3, "").stderr, "");
    piped("f(1,\n").failed(1, "SyntaxError");
    piped(b"'\xe9'\n").failed(1, "not UTF-8");
}

#[test]
fn a_figure_goes_to_a_file_which_a_live_plot_reuses() {
    let workspace = Workspace::new();
    let source = "import matplotlib.pyplot as plt\nfrom IPython.display import clear_output\n\
                  for step in range(3):\n    clear_output(wait=True)\n    plt.title(f'step {step}')\n    plt.show()\n";
    let printed = workspace.run_with_input(&[], source).succeeded();
    let [file] = &workspace.files("")[..] else { panic!("{:?}", workspace.files("")) };
    assert_eq!(printed, format!("[figure saved as {}]\n", workspace.path(file).display()));
    assert!(workspace.read(file).contains("step 2"));
}
