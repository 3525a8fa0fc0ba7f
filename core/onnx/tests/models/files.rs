//! Damaged and hostile files, functions, and external data.

use crate::wire::{self, Bytes, field, float_tensor, function, graph, int, int_tensor, ints, model, node};
use crate::{floats, outputs, refusal};
use gradbook_core::Error;
use gradbook_onnx::{Metadata, Model};

fn small_network() -> Bytes {
    let initializers = [
        float_tensor("w", &[2, 1, 2, 2], &[1.0, 0.0, 0.0, 1.0, 0.0, 2.0, 2.0, 0.0]),
        float_tensor("scales", &[4], &[1.0, 1.0, 2.0, 2.0]),
        int_tensor("shape", &[2], &[0, -1]),
        int_tensor("ends", &[1], &[5]),
        int_tensor("starts", &[1], &[0]),
    ];
    let nodes = [
        node("Conv x w > a", &[ints("pads", &[0, 0, 1, 1]), ints("strides", &[1, 1])]),
        node("Resize a _ scales > b", &[wire::text("mode", "linear")]),
        node("AveragePool b > c", &[ints("kernel_shape", &[2, 2]), ints("dilations", &[2, 1])]),
        node("Reshape c shape > d", &[]),
        node("Slice d starts ends > e", &[]),
        node("Split e > f g", &[int("axis", 1)]),
        node("Softmax f > y", &[int("axis", 1)]),
    ];
    model(18, graph("x", &initializers, &nodes, "y g"))
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let file = small_network();
    assert!(Model::parse(&file).is_ok());
    assert_eq!(refusal(&[]), "the file is empty");
    for len in 1..file.len() {
        let message = refusal(&file[..len]);
        assert!(message.contains("cut short") || message.contains("damaged"), "{len}: {message}");
    }
}

#[test]
fn changed_bytes_give_results_or_errors() {
    let (file, x, mut random) = (small_network(), floats(&[0.5; 9], &[1, 1, 3, 3]), fastrand::Rng::with_seed(6));
    let mut counts = [0, 0];
    for _ in 0..4000 {
        let mut changed = file.clone();
        changed[random.usize(..file.len())] = if random.bool() { random.u8(..8) } else { random.u8(..) };
        let result = Model::parse(&changed)
            .and_then(|model| model.run(std::slice::from_ref(&x), &crate::stored_parameters(&model), false));
        counts[usize::from(result.is_ok())] += 1;
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn sizes_are_checked_against_the_bytes_that_are_there() {
    for sizes in [&[1 << 40][..], &[1 << 62, 1 << 62], &[-1], &[3]] {
        let file = model(17, graph("x", &[float_tensor("w", sizes, &[1.0, 2.0])], &[node("Add x w > y", &[])], "y"));
        assert!(refusal(&file).contains("the tensor \"w\" has 8 bytes"), "{sizes:?}");
    }
    // A graph that claims to be 2^62 bytes long.
    assert!(refusal(&[0x3a, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x40]).contains("cut short"));
    assert!(refusal(b"version https://git-lfs.github.com/spec/v1\n").contains("Git LFS pointer"));
}

#[test]
fn what_is_missing_is_named() {
    let nodes = [node("StringSplit x > a", &[]), node("com.example.Blend a > y", &[])];
    let file = model(20, graph("x", &[], &nodes, "y"));
    let message = "it has ONNX operators that are not supported: StringSplit, com.example.Blend";
    assert_eq!(Model::parse(&file).err(), Some(Error::Unsupported(message.into())));
    assert_eq!(Metadata::parse(&file).unwrap().inputs[0].name, "x");
    let one = |node| refusal(&model(17, graph("x", &[], &[node], "y")));
    assert_eq!(one(node("Relu x > y", &[int("leak", 1)])), "Relu \"y\": the attribute \"leak\" is not supported");
    assert_eq!(one(node("Relu z > y", &[])), "Relu \"y\": the value \"z\" is read before anything defines it");
    assert!(one(node("Softmax x > y", &[wire::text("axis", "1")])).ends_with("is of the wrong kind"));
}

#[test]
fn nodes_may_be_in_any_order_but_not_in_a_circle() {
    let lines =
        |lines: &[&str]| model(17, graph("x", &[], &lines.iter().map(|line| node(line, &[])).collect::<Vec<_>>(), "y"));
    let shuffled = Model::parse(&lines(&["Sub b a > y", "Unknown x > unused", "Mul a a > b", "Neg x > a"])).unwrap();
    assert_eq!(outputs(&shuffled, &[floats(&[3.0], &[])]).unwrap(), [[12.0]]);
    assert!(refusal(&lines(&["Neg a > y", "Neg y > a"])).ends_with("is read before anything defines it"));
    assert_eq!(refusal(&lines(&["Neg x > y", "Abs x > y"])), "the value \"y\" is defined twice");
}

#[test]
fn nesting_and_growth_are_limited() {
    let mut inner = graph("", &[], &[node("Relu x > y", &[])], "y");
    for _ in 0..200 {
        inner = graph("", &[], &[node("If x > y", &[wire::subgraph("then_branch", inner)])], "y");
    }
    assert_eq!(refusal(&model(17, inner)), "its subgraphs nest too deep");
    let caller = model(17, graph("x", &[], &[node("own.F0 x > y", &[])], "y"));
    assert!(refusal(&[caller.clone(), function("F0", &[node("own.F0 x > y", &[])])].concat()).contains("32 deep"));
    let twice = |at: usize| ["x > a", "a > y"].map(|ports| node(&format!("own.F{} {ports}", at + 1), &[]));
    let doubling: Bytes = (0..30).flat_map(|at| function(&format!("F{at}"), &twice(at))).collect();
    assert!(refusal(&[caller, doubling].concat()).contains("expand to more than"));
}

#[test]
fn functions_take_their_callers_attributes() {
    let reference = [field(1, "axis"), wire::number(20, 2), field(21, "along")].concat();
    let body = [node("Concat x x > both", &[reference]), node("Neg both > y", &[])];
    let calls = [node("own.Twice x > a", &[int("along", 0)]), node("own.Twice a > y", &[int("along", 1)])];
    let file = [model(17, graph("x", &[], &calls, "y")), function("Twice", &body)].concat();
    let y = outputs(&Model::parse(&file).unwrap(), &[floats(&[1.0, 2.0], &[1, 2])]).unwrap();
    assert_eq!(y, [[1.0, 2.0, 1.0, 2.0, 1.0, 2.0, 1.0, 2.0]]);
}

#[test]
fn external_data_stays_inside_the_folder_and_its_file() {
    let load = |location: &str, offset: &str| {
        let pairs = [("location", location), ("offset", offset), ("length", "8")];
        let entries = wire::each(13, pairs.map(|(key, value)| [field(1, key), field(2, value)].concat()));
        let weight = [wire::header("w", &[2], 1), entries, wire::number(14, 1)].concat();
        Model::parse_with(&model(17, graph("x", &[weight], &[node("Mul x w > y", &[])], "y")), &mut |asked| {
            assert_eq!(asked, "data/weights.bin");
            Ok(wire::float_bytes(&[9.0, 2.0, 3.0]))
        })
    };
    assert_eq!(outputs(&load("./data/weights.bin", "4").unwrap(), &[floats(&[10.0], &[1])]).unwrap(), [[20.0, 30.0]]);
    for location in ["../weights.bin", "data/../../w", "/weights.bin", "..\\w", "C:w", ""] {
        assert!(load(location, "0").err().unwrap().message().ends_with("outside the model's folder"), "{location}");
    }
    for offset in ["8", "-4", "18446744073709551615"] {
        assert!(load("data/weights.bin", offset).err().unwrap().message().contains("not within the 12 bytes"));
    }
}
