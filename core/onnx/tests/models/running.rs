//! What a run computes, records and updates.

use crate::wire::{self, Bytes, float_tensor, graph, int, int_tensor, ints, model, node, subgraph};
use crate::{floats, outputs, stored_parameters};
use gradbook_core::autograd::{self, GradReq, Options};
use gradbook_core::{Array, Tensor, stats};
use gradbook_onnx::Model;

fn parsed(opset: i64, graph: Bytes) -> Model {
    Model::parse(&model(opset, graph)).unwrap()
}

/// Splits the last axis in two, by sizes that it works out from the input's.
fn reshaping() -> Model {
    let constants = [int_tensor("last", &[1], &[-1]), int_tensor("two", &[1], &[2]), int_tensor("zero", &[1], &[0])];
    let nodes = [
        node("Exp x > e", &[]),
        node("Shape e > sizes", &[]),
        node("Slice sizes zero last > front", &[]),
        node("Gather sizes last > width", &[]),
        node("Div width two > half", &[]),
        node("Concat front two half > wanted", &[int("axis", 0)]),
        node("Reshape e wanted > y", &[]),
    ];
    parsed(17, graph("x", &constants, &nodes, "y"))
}

#[test]
fn shapes_are_worked_out_without_running_anything() {
    let model = reshaping();
    for (given, wanted) in [(&[3, 4][..], &[3, 2, 2][..]), (&[1, 2, 6], &[1, 2, 2, 3])] {
        let x = floats(&[0.0; 12], given);
        let before = stats::snapshot();
        assert_eq!(model.run(&[x], &[], false).unwrap().outputs[0].shape(), wanted);
        let after = stats::snapshot();
        assert_eq!((after.flushes, after.read_backs), (before.flushes, before.read_backs));
    }
}

#[test]
fn pieces_pass_only_tensors() {
    let pieces = reshaping().pieces().unwrap();
    let outline: Vec<_> = pieces.iter().map(|piece| (&*piece.operator, piece.inputs.join(" "))).collect();
    assert_eq!(outline, [("Exp", "x".into()), ("Reshape", "e".into())]);
    let last = Model::parse(&pieces[1].file).unwrap();
    assert_eq!(last.run(&[floats(&[0.0; 6], &[6])], &[], false).unwrap().outputs[0].shape(), [2, 3]);
}

#[test]
fn training_reaches_weights_and_moves_statistics() {
    let vector = |name, value| float_tensor(name, &[1], &[value]);
    let stored = [vector("gamma", 2.0), vector("beta", 0.0), vector("variance", 1.0), vector("limit", 100.0)];
    let nodes = [
        node("Identity beta > mean", &[]),
        node("BatchNormalization x gamma beta mean variance > normal", &[]),
        node("Clip normal _ limit > y", &[]),
    ];
    let model = parsed(15, graph("x", &stored, &nodes, "y"));
    let kinds: Vec<_> = model.parameters().iter().map(|each| (&*each.name, each.is_trainable)).collect();
    assert_eq!(kinds, [("gamma", true), ("beta", true), ("variance", false), ("mean", false)]);

    let (mut parameters, x) = (stored_parameters(&model), [floats(&[1.0, 5.0], &[2, 1])]);
    let (gamma, grad) = (Array::new(parameters[0].clone()), Array::new(parameters[0].full_like(0.0)));
    gamma.attach_grad(grad.clone(), GradReq::Write).unwrap();
    let outcome = autograd::with_recording(true, || {
        parameters[0] = gamma.tensor().unwrap();
        model.run(&x, &parameters, true).unwrap()
    });
    let head = (outcome.outputs[0].clone(), Some(floats(&[0.0, 3.0], &[2, 1])));
    autograd::backward(&[head], Options::default()).unwrap();
    let value = |tensor: &Tensor| (tensor.item().unwrap().to_f64() * 1000.0).round() / 1000.0;
    assert_eq!(value(&grad.tensor().unwrap()), 3.0);
    let updates: Vec<_> = outcome.updates.iter().map(|(name, tensor)| (&**name, value(tensor))).collect();
    assert_eq!(updates, [("mean", 0.3), ("variance", 1.3)]);
    assert!(model.run(&x, &parameters, false).unwrap().updates.is_empty());
}

#[test]
fn scales_masks_and_shared_statistics_are_not_trained() {
    let stored = [
        float_tensor("ones", &[2], &[1.0, 1.0]),
        float_tensor("zeros", &[2], &[0.0, 0.0]),
        float_tensor("scale", &[1], &[0.5]),
        float_tensor("bias", &[1], &[0.5]),
        float_tensor("mask", &[2], &[0.0, f32::NEG_INFINITY]),
    ];
    let lines =
        ["BatchNormalization x ones zeros zeros ones > a", "Mul a scale > b", "Add b bias > c", "Add c mask > y"];
    let model = parsed(15, graph("x", &stored, &lines.map(|line| node(line, &[])), "y"));
    let kinds: Vec<_> = model.parameters().iter().map(|each| (&*each.name, each.is_trainable)).collect();
    assert_eq!(kinds, [("ones", true), ("zeros", true), ("bias", true), ("zeros#0", false), ("ones#1", false)]);
}

#[test]
fn loops_and_branches_see_the_values_around_them() {
    let branch = |line| graph("", &[], &[node(line, &[])], "chosen");
    let branches = [
        subgraph("then_branch", branch("Mul total x > chosen")),
        subgraph("else_branch", branch("Add total x > chosen")),
    ];
    let body = graph(
        "turn going total",
        &[],
        &[node("Less turn two > early", &[]), node("If early > next", &branches)],
        "going next total",
    );
    let constants = [int_tensor("two", &[], &[2]), int_tensor("turns", &[], &[3])];
    let model =
        parsed(17, graph("x", &constants, &[node("Loop turns _ x > y before", &[subgraph("body", body)])], "y before"));
    assert_eq!(outputs(&model, &[floats(&[2.0], &[1])]).unwrap(), [vec![10.0], vec![2.0, 4.0, 8.0]]);

    let endless = graph("turn going total", &[], &[], "going total");
    let model = parsed(17, graph("x", &[], &[node("Loop _ _ x > y", &[subgraph("body", endless)])], "y"));
    assert!(outputs(&model, &[floats(&[2.0], &[1])]).unwrap_err().message().contains("more than 1048576 turns"));
}

#[test]
fn operators_follow_their_versions() {
    let x = [floats(&[0.0; 4], &[1, 2, 2])];
    let softmax = |opset| outputs(&parsed(opset, graph("x", &[], &[node("Softmax x > y", &[])], "y")), &x).unwrap();
    assert_eq!((softmax(11), softmax(13)), (vec![vec![0.25; 4]], vec![vec![0.5; 4]]));
    let early = node("Add x w > y", &[int("broadcast", 1), int("axis", 1)]);
    let model = parsed(6, graph("x", &[float_tensor("w", &[2], &[1.0, 2.0])], &[early], "y"));
    assert_eq!(outputs(&model, &x).unwrap(), [[1.0, 1.0, 2.0, 2.0]]);
}

#[test]
fn windows_pad_unevenly() {
    let x = [floats(&[1.0, 2.0, 3.0, 4.0], &[1, 1, 4])];
    let result = |line, attributes: &[Bytes]| {
        let model =
            parsed(19, graph("x", &[float_tensor("w", &[1, 1, 2], &[1.0, 10.0])], &[node(line, attributes)], "y"));
        outputs(&model, &x).unwrap().remove(0)
    };
    let (lower, kernel) = (wire::text("auto_pad", "SAME_LOWER"), ints("kernel_shape", &[2]));
    assert_eq!(result("Conv x w > y", std::slice::from_ref(&lower)), [10.0, 21.0, 32.0, 43.0]);
    assert_eq!(result("ConvTranspose x w > y", &[ints("pads", &[1, 0])]), [12.0, 23.0, 34.0, 40.0]);
    assert_eq!(result("AveragePool x > y", &[kernel.clone(), lower.clone()]), [1.0, 1.5, 2.5, 3.5]);
    assert_eq!(
        result("AveragePool x > y", &[kernel.clone(), lower, int("count_include_pad", 1)]),
        [0.5, 1.5, 2.5, 3.5]
    );
    assert_eq!(result("MaxPool x > z y", &[kernel, ints("dilations", &[2])]), [2.0, 3.0]);
}

/// Whatever its inputs' shapes and its attributes are, an operator gives a result or an error.
#[test]
fn no_operator_panics() {
    const NAMES: &str = "axis axes perm kernel_shape strides pads dilations group blocksize num_groups size k to shape \
        split hidden_size layout batch_dims num_heads q_num_heads kv_num_heads output_shape keepdims ceil_mode p \
        block_size onesided inverse antialias pooled_shape start end offset_group";
    let (mut random, mut results) = (fastrand::Rng::with_seed(1), 0);
    for operator in gradbook_onnx::operators() {
        let with = |ports: &str, attributes: &[Bytes]| node(&format!("{operator} {ports} > y"), attributes);
        let takes = |name: &&str| Model::parse(&model(22, graph("", &[], &[with("", &[int(name, 0)])], "y"))).is_ok();
        let names: Vec<&str> = NAMES.split(' ').filter(takes).collect();
        for _ in 0..300 {
            let numbers = |random: &mut fastrand::Rng, count| {
                let mut one = || random.choice([0, 0, 1, 1, 1, 2, 2, 3, -1, -2, i64::MAX, i64::MIN]).unwrap();
                (0..count).map(|_| one()).collect::<Vec<i64>>()
            };
            let (mut attributes, mut inputs) = (Vec::new(), Vec::new());
            for name in &names {
                let count = random.usize(..5);
                attributes.extend(random.bool().then(|| ints(name, &numbers(&mut random, count))));
            }
            for name in ["a", "b", "c", "d"] {
                let sizes: Vec<i64> =
                    (0..random.usize(..5)).map(|_| random.choice([0, 1, 1, 2, 2, 2, 4]).unwrap()).collect();
                let len = sizes.iter().product::<i64>() as usize;
                let whole = int_tensor(name, &sizes, &numbers(&mut random, len));
                inputs.push(if random.u8(..3) == 0 { whole } else { float_tensor(name, &sizes, &vec![1.0; len]) });
            }
            let ports = ["a", "b", "c", "d"][..random.usize(..5)].join(" ");
            let model = parsed(random.i64(6..30), graph("", &inputs, &[with(&ports, &attributes)], "y"));
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| outputs(&model, &[]).is_ok()));
            results += usize::from(outcome.unwrap_or_else(|_| panic!("{operator} panicked")));
        }
    }
    assert!(results > 10_000, "{results}");
}
