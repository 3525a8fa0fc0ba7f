"""Writes the function through which dygraph calls a layer. It spares each call the reading of a signature."""

from __future__ import annotations

from _arrays.engine import Any

# What the layer's function gets for the parameter `p` at position `at`, by its kind.
_ARGUMENTS = {
    "": "{p} if kind_of({p}) in PLAIN else as_plain({p})",
    "Tensor": "({p} if is_a({p}, VarBase){fits} else self.variable({at}, {p}))._value",
    "Ragged": "(self.variable({at}, {p})._value, {p}._lod)",
    "Tensors": "[(e if is_a(e, VarBase) else self.variable({at}, e))._value for e in {p}]",
    "Raggeds": "[(self.variable({at}, e)._value, e._lod) for e in {p}]",
    "Shelf": "self.variable({at}, {p})",
    "Table": "self.variable({at}, {p})",
    "Count": "as_plain(self.variable({at}, {p}))",
    "DType": "convert_dtype({p})",
    "Kept": "{p}",
    "Out": "None",
}


def eager_source(definition: Any) -> str:
    signature, lines, arguments, lods = [], [], [], []
    for at, (p, kind, note) in enumerate(zip(definition.parameters, definition.kinds, definition.notes, strict=True)):
        signature.append(p if at < definition.required else f"{p}=self.defaults[{at}]")
        fits = f" and {p}._value._dtype_name in DTYPES[{note!r}]" if note != kind else ""
        argument = _ARGUMENTS[kind].format(p=p, at=at, fits=fits)
        arguments.append(f"None if {p} is None else {argument}" if kind and definition.is_optional[at] else argument)
        if kind in ("Tensors", "Raggeds"):
            lines.append(f"{p} = as_list({p})")
            lods.append(f"({p} and {p}[0]._lod)")
        elif kind in ("Tensor", "Ragged") and not definition.is_optional[at]:
            lods.append(f"{p}._lod")
    lod = " or ".join(lods) if lods and definition.results != ["Tensor"] else "None"
    out, act = ("None" if at is None else definition.parameters[at] for at in (definition.out_at, definition.act_at))
    lines.append(f"made = self.compute({', '.join(arguments)})")
    if definition.results in (["Tensor"], ["Rowwise"]):
        lines.append(f"if {out} is None: made = VarBase(made, {lod}); return activated(made, {act}) if {act} else made")
    lines.append(f"return self.finished(made, {lod}, {out}, {act})")
    return "\n ".join([f"def {definition.name}_({', '.join(signature)}):", *lines])
