// Writes an ONNX model that only looks up rows of a table.

const [FLOAT, INT64] = [1, 7];

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

/** A protobuf message, from fields as `[number, value]`. A value is a number, text or bytes. */
function message(...fields) {
  return fields.flatMap(([number, value]) => {
    if (typeof value === "number") return [...varint(number << 3), ...varint(value)];
    const bytes = typeof value === "string" ? new TextEncoder().encode(value) : value;
    return [...varint((number << 3) | 2), ...varint(bytes.length), ...bytes];
  });
}

const port = (name, dtype) => message([1, name], [2, message([1, message([1, dtype])])]);

/** Its table is the identity matrix of this size, and the first of its inputs has the rows' numbers. */
export function tableModel(size, inputs, output) {
  const table = Float32Array.from({ length: size ** 2 }, (_, at) => Number(at % (size + 1) === 0));
  const graph = message(
    [1, message([1, "table"], [1, inputs[0]], [2, output], [4, "Gather"])],
    [5, message([1, size], [1, size], [2, FLOAT], [8, "table"], [9, new Uint8Array(table.buffer)])],
    ...inputs.map((name) => [11, port(name, INT64)]),
    [12, port(output, FLOAT)],
  );
  return Uint8Array.from(message([1, 8], [7, graph], [8, message([2, 17])]));
}
