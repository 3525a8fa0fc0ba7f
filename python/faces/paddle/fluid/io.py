"""Saving and loading. Each file is replaced whole or not at all, and a load that fails changes nothing."""

from __future__ import annotations

import os

import numpy as np
from _arrays.engine import Any
from _arrays.errors import BadValue
from _arrays.saving import parse_file, write_file
from _gradbook_unsupported import missing_from, reject

from ..reader import (  # noqa: F401  # noqa: F401
    ComposeNotAligned,
    batch,
    buffered,
    cache,
    chain,
    compose,
    firstn,
    map_readers,
    multiprocess_reader,
    shuffle,
    xmap_readers,
)
from ._files import programs, tensors
from ._plan import needed_operators
from ._values import from_host, modes
from ._variable import Parameter, Variable, as_list
from .compiler import CompiledProgram
from .core import LoDTensor, VarType
from .executor import global_scope
from .framework import Program, default_main_program
from .reader import DataLoader, PyReader  # noqa: F401

__getattr__ = missing_from(__name__)


def is_parameter(var: Variable) -> bool:
    return isinstance(var, Parameter)


def is_persistable(var: Variable) -> bool:
    return var.persistable and var.type is VarType.LOD_TENSOR


def _program(program: Any) -> Program:
    program = program._program if isinstance(program, CompiledProgram) else program or default_main_program()
    if not isinstance(program, Program):
        raise TypeError(f"expected a Program, not {type(program).__name__}")
    return program


def get_program_parameter(program: Program) -> list[Any]:
    return list(filter(is_parameter, _program(program).list_vars()))


def get_program_persistable_vars(program: Program) -> list[Any]:
    return list(filter(is_persistable, _program(program).list_vars()))


def _write(path: Any, data: bytes) -> None:
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    write_file(path, data)


def _files(dirname: Any, program: Any, variables: Any, predicate: Any, filename: Any) -> dict[str, list[Any]]:
    """The variables that each file holds. One file for all has them in the order of their names."""
    chosen = filter(predicate, _program(program).list_vars()) if variables is None else variables
    by_name = dict(sorted({each.name: each for each in chosen}.items()))
    if filename is not None:
        return {os.path.join(dirname, filename): list(by_name.values())}
    if outside := [name for name in by_name if os.path.isabs(name) or ".." in name.replace("\\", "/").split("/")]:
        raise BadValue(f"the variable {outside[0]!r} would be a file outside {dirname}; give a filename")
    return {os.path.join(dirname, name): [variable] for name, variable in by_name.items()}


def save_vars(
    executor: Any, dirname: Any, main_program: Any = None, vars: Any = None, predicate: Any = None, filename: Any = None
) -> None:
    files = _files(dirname, main_program, vars, predicate, filename).items()
    for path, held in [(path, [global_scope()._initialized(each.name) for each in group]) for path, group in files]:
        _write(path, b"".join(map(tensors.encode_tensor, held)))


def _store(loaded: list[tuple[Any, Variable, LoDTensor]]) -> None:
    """Each entry is a source to name in a complaint, a variable and its new value."""
    for source, variable, tensor in loaded:
        found, wanted = (tensor._value._dtype_name, tensor._value.shape), (variable._dtype, variable._shape)
        if is_parameter(variable) and found != wanted:
            raise BadValue(f"cannot load {source}: {variable.name!r} is {found} there, and {wanted} in the program")
    for _, variable, tensor in loaded:
        vars(global_scope()._tensor(variable.name)).update(vars(tensor))


def _read(files: dict[str, list[Any]]) -> list[tuple[Any, Variable, LoDTensor]]:
    loaded = []
    for path, variables in files.items():
        found = parse_file(path, tensors.decode_tensors) if variables else []
        if len(found) != len(variables):
            raise BadValue(f"cannot load {path}: it holds {len(found)} tensors, and {len(variables)} are needed")
        loaded += [(path, *pair) for pair in zip(variables, found, strict=True)]
    return loaded


def load_vars(
    executor: Any, dirname: Any, main_program: Any = None, vars: Any = None, predicate: Any = None, filename: Any = None
) -> None:
    _store(_read(_files(dirname, main_program, vars, predicate, filename)))


def _for_all(transfer: Any, predicate: Any) -> Any:
    def call(executor: Any, dirname: Any, main_program: Any = None, filename: Any = None) -> None:
        transfer(executor, dirname, main_program, None, predicate, filename)

    return call


save_params, save_persistables = _for_all(save_vars, is_parameter), _for_all(save_vars, is_persistable)
load_params, load_persistables = _for_all(load_vars, is_parameter), _for_all(load_vars, is_persistable)


def _for_inference(program: Program, feeds: list[str], fetches: list[str]) -> Program:
    """Only what leads from the feeds to the fetches."""
    pruned, names = program.clone(for_test=True), set(fetches)
    kept = needed_operators(pruned, names, feeds, effects=False)
    names.update(feeds, (name for op in kept for name in op.output_arg_names))
    pruned._variables = {name: variable for name, variable in pruned._variables.items() if name in names}
    for block in pruned.blocks:
        block.ops = [op for op in block.ops if op in kept]
        block.vars = {name: variable for name, variable in block.vars.items() if name in names}
    return pruned


def save_inference_model(
    dirname: Any,
    feeded_var_names: Any,
    target_vars: Any,
    executor: Any,
    main_program: Any = None,
    model_filename: Any = None,
    params_filename: Any = None,
    export_for_deployment: bool = True,
    program_only: bool = False,
) -> list[str]:
    """The parameters are in Paddle's format, and the program is in gradbook's."""
    reject("save_inference_model", {} if export_for_deployment else {"export_for_deployment": False})
    program, feeds, targets = _program(main_program), as_list(feeded_var_names), as_list(target_vars)
    if not all(isinstance(name, str) and name in program._variables for name in feeds):
        raise ValueError(f"feeded_var_names must name variables of the program, but it is {feeds}")
    if not targets or not all(isinstance(each, Variable) for each in targets):
        raise ValueError("target_vars must be a list of Variables")
    fetches = [each.name for each in targets]
    pruned = _for_inference(program, feeds, fetches)
    model = programs.encode(pruned, feeds, fetches)
    if not program_only:
        save_persistables(executor, dirname, pruned, params_filename and os.path.basename(params_filename))
    _write(os.path.join(dirname, os.path.basename(model_filename or "__model__")), model)
    return fetches


def load_inference_model(
    dirname: Any, executor: Any, model_filename: Any = None, params_filename: Any = None, pserver_endpoints: Any = None
) -> list[Any]:
    """The program, the names to feed and the variables to fetch, from what Paddle 1.8 or gradbook saved."""
    reject("load_inference_model", {"pserver_endpoints": True} if pserver_endpoints else {})
    if not os.path.isdir(dirname):
        raise ValueError(f"there is no folder {dirname}")
    program, feeds, fetches = parse_file(
        os.path.join(dirname, os.path.basename(model_filename or "__model__")), programs.decode
    )
    load_persistables(executor, dirname, program, params_filename and os.path.basename(params_filename))
    return [program, feeds, fetches]


def save(program: Program, model_path: Any) -> None:
    """Writes the parameters to `.pdparams` and the optimizer's states to `.pdopt`."""
    variables, files = list(_program(program).list_vars()), {}
    for suffix, is_chosen in ((".pdparams", is_parameter), (".pdopt", lambda each: each.belong_to_optimizer)):
        state = {each.name: np.array(global_scope()._initialized(each.name)) for each in filter(is_chosen, variables)}
        files[os.fspath(model_path) + suffix] = tensors.encode_state(state)
    for path, data in files.items():
        _write(path, data)


def _prefix(model_path: Any) -> str:
    return os.fspath(model_path).removesuffix(".pdparams").removesuffix(".pdopt").removesuffix(".pdmodel")


def load_program_state(model_path: Any, var_list: Any = None) -> dict[str, Any]:
    """Arrays by name, from what `save`, `save_params`, `save_persistables` or `save_vars` wrote."""
    prefix = _prefix(model_path)
    if os.path.exists(prefix + ".pdparams"):
        paths = [prefix + ".pdparams", *filter(os.path.exists, [prefix + ".pdopt"])]
        return {key: value for path in paths for key, value in parse_file(path, tensors.decode_state).items()}
    if os.path.isdir(model_path) and var_list is None:
        paths = [
            os.path.join(folder, name)
            for folder, _, names in os.walk(model_path)
            for name in names
            if name != "__model__"
        ]
        found = {
            os.path.relpath(path, model_path).replace(os.sep, "/"): parse_file(path, tensors.decode_tensors)
            for path in paths
        }
        return {name: np.array(held[0]) for name, held in found.items() if len(held) == 1}
    if var_list is None:
        raise ValueError(f"there is no {prefix}.pdparams; to load one file of tensors, give var_list")
    folder, filename = (model_path, None) if os.path.isdir(model_path) else os.path.split(model_path)
    return {
        variable.name: np.array(tensor) for _, variable, tensor in _read(_files(folder, None, var_list, None, filename))
    }


def _set_state(source: Any, variables: list[Any], state: dict[str, Any]) -> None:
    _store(
        [
            (source, each, LoDTensor._of(from_host(state[each.name], modes.place)))
            for each in variables
            if each.name in state
        ]
    )


def set_program_state(program: Program, state_dict: dict[str, Any]) -> None:
    _set_state("the state", get_program_persistable_vars(program), state_dict)


def load(program: Program, model_path: Any, executor: Any = None, var_list: Any = None) -> None:
    state, variables = load_program_state(model_path, var_list), var_list or get_program_persistable_vars(program)
    is_whole = os.path.exists(_prefix(model_path) + ".pdparams")
    if lacking := [
        each.name
        for each in variables
        if is_whole and (is_parameter(each) or each.belong_to_optimizer) and each.name not in state
    ]:
        raise BadValue(f"cannot load {model_path}: it has no {', '.join(lacking)}")
    _set_state(model_path, variables, state)
