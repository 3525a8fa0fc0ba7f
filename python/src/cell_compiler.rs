//! Compiles a cell in two parts, so that the value of its last expression can be shown.

use rustpython_vm::compiler::codegen::compile::compile_top;
use rustpython_vm::compiler::core::SourceFileBuilder;
use rustpython_vm::compiler::{CodeObject, CompileError, CompileOpts, Mode, ast, parser};

/// The cell's statements, and its last expression if it ends with one that no `;` follows.
pub fn compile(
    source: &str,
    filename: &str,
    options: CompileOpts,
) -> Result<(CodeObject, Option<CodeObject>), Box<CompileError>> {
    let file = SourceFileBuilder::new(filename, source).finish();
    let mut module =
        parser::parse_module(source).map_err(|error| CompileError::from_ruff_parse_error(error, &file))?.into_syntax();

    let shown = module.body.pop_if(|statement| match statement {
        ast::Stmt::Expr(last) => !source[last.range.end().to_usize()..].trim_start().starts_with(';'),
        _ => false,
    });
    let expression = shown.and_then(ast::Stmt::expr_stmt).map(|statement| {
        let ast::StmtExpr { node_index, range, value } = statement;
        ast::Mod::Expression(ast::ModExpression { node_index, range, body: value })
    });

    let generate = |tree, mode| {
        compile_top(tree, file.clone(), mode, options).map_err(|error| Box::new(CompileError::from(error)))
    };
    let statements = generate(ast::Mod::Module(module), Mode::Exec)?;
    Ok((statements, expression.map(|tree| generate(tree, Mode::Eval)).transpose()?))
}
