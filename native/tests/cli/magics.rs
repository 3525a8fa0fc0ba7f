//! `%time`, `%timeit`, `name?` and `display` in cells.

use crate::workspace::cells;

/// The lines, with each time left out.
fn untimed(printed: &str) -> Vec<&str> {
    printed
        .lines()
        .map(
            |line| {
                if line.starts_with("Wall time: ") { "Wall time" } else { line.rsplit(" per loop ").next().unwrap() }
            },
        )
        .collect()
}

#[test]
fn time_runs_code_in_place_and_shows_its_value() {
    let in_function = "def f(n):\n    for i in range(2):\n        %time print(n + i)  # a note\nf(10)";
    let printed = cells(&["%time x = 6\ny = %time x * 7\n%time y + 1", "\n%%time\nz = y\n%time z\nz + 2", in_function])
        .succeeded();
    let time = "Wall time";
    assert_eq!(untimed(&printed), [time, time, time, "43", time, time, "44", "10", time, "11", time]);
}

#[test]
fn timeit_runs_as_often_as_it_says() {
    let printed = cells(&[
        "calls = []\n%timeit -n 5 -r2 calls.append(1)\nlen(calls)",
        "%%timeit -n3 -r 1 step = 2\nfor _ in range(step):\n    calls.append(1)",
        "len(calls), 'step' in globals()",
    ]);
    let expected = [
        "(mean ± std. dev. of 2 runs, 5 loops each)",
        "10",
        "(mean ± std. dev. of 1 run, 3 loops each)",
        "(16, False)",
    ];
    assert_eq!(untimed(&printed.succeeded()), expected);
    assert!(cells(&["%timeit -r 1 sum(range(10))"]).succeeded().contains("0 loops each)"));
}

#[test]
fn timed_array_work_is_really_done() {
    let setup = "import _gradbook\nfrom mxnet import np\nkernels = lambda: _gradbook.stats()['kernels_run']\na = np.ones((99, 99))";
    let once = "before = kernels()\n%time a @ a\nprint(kernels() > before)";
    let often = "before = kernels()\n%timeit -n 20 -r 1 a @ a\nprint(kernels() >= before + 20)";
    assert_eq!(cells(&[setup, once, often]).succeeded().matches("True").count(), 2);
}

#[test]
fn an_error_in_timed_code_shows_its_own_line_once() {
    for (cell, frame) in [
        ("%%time\nx = 0\n1 / x", "line 3, in <module>\n    1 / x\n"),
        ("x = 0\n%time 1 / x", "line 2, in <module>\n    %time 1 / x\nZero"),
    ] {
        let stderr = cells(&[cell]).failed(1, frame).stderr;
        assert_eq!(stderr.matches("  File ").count(), 1, "{stderr}");
    }
    cells(&["x = 0\n%timeit 1 / x"]).failed(1, "line 2, in <module>\n    %timeit 1 / x\n  File \"<timed loop>\"");
}

#[test]
fn a_question_mark_explains_a_name() {
    let define = "def area(width: int, height=2):\n    'Multiply them.'\n    return width * height";
    let printed = cells(&[define, "area?", "??area", "absent?"]).succeeded();
    let head = "Signature: area(width, height=2)\nType: function\n";
    assert_eq!(
        printed,
        format!("{head}Docstring:\nMultiply them.\n{head}Source:\n{define}\nObject `absent` not found.\n")
    );
}

#[test]
fn values_are_laid_out_as_in_jupyter() {
    let arrays = "from mxnet import np\nnp.eye(2), {'kind': np.ndarray, 'of': (int,)}";
    let printed = cells(&[arrays, "loop = ['a' * 40, 'b' * 40]\nloop.append(loop)\nloop"]).succeeded();
    let (a, b) = ("a".repeat(40), "b".repeat(40));
    let arrays = "(array([[1., 0.],\n        [0., 1.]]),\n {'kind': mxnet.numpy.ndarray, 'of': (int,)})";
    assert_eq!(printed, format!("{arrays}\n['{a}',\n '{b}',\n [...]]\n"));
}

#[test]
fn draws_with_no_seed_are_the_same_at_every_run() {
    let draw = || cells(&["from mxnet import np\nnp.random.normal(size=3)"]).succeeded();
    assert_eq!(draw(), draw());
}

#[test]
fn display_needs_no_import() {
    assert_eq!(cells(&["display(1, 'a')"]).succeeded(), "1\n'a'\n");
}

#[test]
fn python_that_looks_like_a_magic_is_left_alone() {
    assert_eq!(
        cells(&["%matplotlib inline\ntext = '''\n%time x\nx?\n'''\n(7\n% 4), text"]).succeeded(),
        "(3, '\\n%time x\\nx?\\n')\n"
    );
    cells(&["x = = 1"]).failed(1, "SyntaxError");
}

#[test]
fn what_is_not_supported_says_so_before_anything_runs() {
    for (cell, message) in [
        ("%load_ext x", "this magic is not supported: %load_ext x"),
        ("%%ruby\n1", "this magic is not supported: %%ruby"),
        ("print(1)\n%%time\n2", "must be the first line"),
        ("%%time\n", "needs code to time"),
        ("%timeit -o print(1)", "-n LOOPS and -r RUNS"),
    ] {
        assert_eq!(cells(&[cell]).failed(1, message).stdout, "");
    }
}
