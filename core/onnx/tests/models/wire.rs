//! ONNX's messages as bytes, written apart from the crate so that its field numbers are checked too.

pub type Bytes = Vec<u8>;

fn varint(mut number: u64) -> Bytes {
    let mut bytes = Vec::new();
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

pub fn number(tag: u64, value: i64) -> Bytes {
    [varint(tag << 3), varint(value as u64)].concat()
}

pub fn field(tag: u64, contents: impl AsRef<[u8]>) -> Bytes {
    [&varint(tag << 3 | 2), &varint(contents.as_ref().len() as u64), contents.as_ref()].concat()
}

pub fn each<T: AsRef<[u8]>>(tag: u64, items: impl IntoIterator<Item = T>) -> Bytes {
    items.into_iter().flat_map(|item| field(tag, item)).collect()
}

/// A tensor's name, sizes and data type, without its elements.
pub fn header(name: &str, sizes: &[i64], data_type: i64) -> Bytes {
    [sizes.iter().flat_map(|&size| number(1, size)).collect(), number(2, data_type), field(8, name)].concat()
}

pub fn float_bytes(elements: &[f32]) -> Bytes {
    elements.iter().flat_map(|element| element.to_le_bytes()).collect()
}

pub fn float_tensor(name: &str, sizes: &[i64], elements: &[f32]) -> Bytes {
    [header(name, sizes, 1), field(9, float_bytes(elements))].concat()
}

/// In the typed field, not as raw bytes.
pub fn int_tensor(name: &str, sizes: &[i64], elements: &[i64]) -> Bytes {
    [header(name, sizes, 7), elements.iter().flat_map(|&element| number(7, element)).collect()].concat()
}

pub fn int(name: &str, value: i64) -> Bytes {
    [field(1, name), number(3, value), number(20, 2)].concat()
}

pub fn ints(name: &str, values: &[i64]) -> Bytes {
    [field(1, name), values.iter().flat_map(|&value| number(8, value)).collect(), number(20, 7)].concat()
}

pub fn text(name: &str, value: &str) -> Bytes {
    [field(1, name), field(4, value), number(20, 3)].concat()
}

pub fn subgraph(name: &str, graph: Bytes) -> Bytes {
    [field(1, name), field(6, graph), number(20, 5)].concat()
}

/// From `Add a b > c`, where `_` leaves an input out.
pub fn node(line: &str, attributes: &[Bytes]) -> Bytes {
    let (left, outputs) = line.split_once(" > ").unwrap();
    let (operator, inputs) = left.split_once(' ').unwrap_or((left, ""));
    let (domain, operator) = operator.rsplit_once('.').unwrap_or(("", operator));
    let inputs = inputs.split_whitespace().map(|name| name.trim_start_matches('_'));
    [each(1, inputs), each(2, outputs.split(' ')), field(4, operator), each(5, attributes), field(7, domain)].concat()
}

pub fn graph(inputs: &str, initializers: &[Bytes], nodes: &[Bytes], outputs: &str) -> Bytes {
    let ports = |tag, names: &str| each(tag, names.split_whitespace().map(|name| field(1, name)));
    [each(1, nodes), each(5, initializers), ports(11, inputs), ports(12, outputs)].concat()
}

pub fn model(opset: i64, graph: Bytes) -> Bytes {
    [number(1, 8), field(7, graph), field(8, number(2, opset))].concat()
}

/// To be put after a model. It is of the domain `own`, from `x` to `y`.
pub fn function(name: &str, nodes: &[Bytes]) -> Bytes {
    field(25, [field(1, name), field(4, "x"), field(5, "y"), each(7, nodes), field(10, "own")].concat())
}
